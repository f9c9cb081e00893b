// What all ways to send, receive and accept have in common.
#pragma once

#include <sys/socket.h>

#include "state/entropy.h"
#include "state/servers.h"
#include "state/transfers.h"
#include "state/wait.h"

namespace seedpin {

inline bool may_block(int flags) { return (flags & MSG_DONTWAIT) == 0; }

// A socket is never a random device, so what it reads into does not matter.
template <class Call>
[[gnu::always_inline]] inline ssize_t receive(int fd, int flags, Call real) {
  return descriptors::describe(fd).kind == os::FileKind::channel
             ? transfers::read_parts(fd, {}, real, may_block(flags))
             : real();
}

transfers::Buffers before_sending(const msghdr* message);
void after_receiving(const msghdr& message);
void record_socket_option(int level, int option);

// Each passes on the result of the real call.
int finish_binding(int fd, long result);
int finish_accept(int listener, long fd);

template <class Call>
int connect_socket(int fd, const sockaddr* address, socklen_t size, Call real) {
  entropy::before_contacting(address, size);
  servers::before_connect(address, size);
  descriptors::forget(fd);
  const auto result = static_cast<int>(real());
  servers::after_connect(fd, address, size, error_of(result));
  return result;
}

template <class Call>
[[gnu::always_inline]] inline ssize_t send_to(int fd, const void* buffer, size_t size, int flags,
                                              const sockaddr* address, socklen_t length,
                                              Call real) {
  entropy::before_contacting(address, length);
  return transfers::write(fd, buffer, size, real, may_block(flags));
}

template <class Call>
ssize_t receive_message(int fd, const msghdr* message, int flags, Call real) {
  const ssize_t size = receive(fd, flags, real);
  if (size >= 0) after_receiving(*message);
  return size;
}

// `Header` is Linux's mmsghdr.
template <class Header, class Call>
int send_messages(int fd, const Header* messages, unsigned count, int flags, Call real) {
  for (unsigned i = 0; messages != nullptr && i < count; ++i) before_sending(&messages[i].msg_hdr);
  return static_cast<int>(transfers::write_parts(fd, {}, real, may_block(flags)));
}

template <class Header, class Call>
int receive_messages(int fd, const Header* messages, int flags, Call real) {
  const ssize_t count = receive(fd, flags, real);
  for (ssize_t i = 0; i < count; ++i) after_receiving(messages[i].msg_hdr);
  return static_cast<int>(count);
}

}  // namespace seedpin
