// Tells a server of the run from one outside it, which has the real clock.
#pragma once

#include <sys/socket.h>

namespace seedpin::servers {

// `fd` has been bound, or listens.
void record_listener(int fd);

void before_connect(const sockaddr* address, socklen_t size);
// `error` is that of the call.
void after_connect(int fd, const sockaddr* address, socklen_t size, int error);

// A connection to a server outside the run has been established.
void record_external_contact();

}  // namespace seedpin::servers
