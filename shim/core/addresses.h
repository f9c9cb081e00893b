// What a socket address says about the peer behind it.
#pragma once

#include <sys/socket.h>

#include <cstdint>

#include "core/text.h"

namespace seedpin {

// A public peer must never see a handshake made of seeded bytes.
bool is_public(const sockaddr* address, socklen_t size);

// Zero for another family than IPv4 and IPv6.
uint16_t get_port(const sockaddr* address, socklen_t size);
// Empty for another family. An abstract name starts with a NUL.
Text get_unix_path(const sockaddr* address, socklen_t size);
// Whether it is one that libc contacts by itself: DNS, syslog or a cache of names.
bool is_system_service(const sockaddr* address, socklen_t size);

// Whether `request` asks an HTTP or SOCKS 5 proxy for a tunnel to anything but this machine.
bool opens_public_tunnel(Text request);

}  // namespace seedpin
