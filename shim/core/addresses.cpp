#include "core/addresses.h"

#include <netinet/in.h>
#include <sys/un.h>

#include <cstring>

namespace seedpin {
namespace {

bool is_public_v4(const unsigned char* octets) {
  const unsigned first = octets[0];
  const unsigned next = octets[1];
  const bool this_host = first == 0 || first == 127;
  const bool private_use =
      first == 10 || (first == 172 && next >> 4 == 1) || (first == 192 && next == 168);
  const bool shared_or_link_local =
      (first == 100 && next >> 6 == 1) || (first == 169 && next == 254);
  const bool multicast_or_broadcast = first >= 224;
  return !this_host && !private_use && !shared_or_link_local && !multicast_or_broadcast;
}

bool is_public_v6(const in6_addr& address) {
  if (IN6_IS_ADDR_V4MAPPED(&address)) return is_public_v4(address.s6_addr + 12);
  // From fc00:: up lie the unique-local, link-local and multicast ranges.
  return !IN6_IS_ADDR_UNSPECIFIED(&address) && !IN6_IS_ADDR_LOOPBACK(&address) &&
         address.s6_addr[0] < 0xFC;
}

// A CONNECT request of SOCKS 5: version, command, zero, address type, address and port.
bool opens_public_socks_tunnel(Text request) {
  if (request.size() < 10 || !request.starts_with(Text("\5\1\0", 3))) return false;
  const auto* address = reinterpret_cast<const unsigned char*>(request.data()) + 4;
  const size_t size = request.size() - 6;
  if (request[3] == 1) return size == 4 && is_public_v4(address);
  if (request[3] == 3) return size == address[0] + 1U && request.substr(5, size - 1) != "localhost";
  in6_addr host{};
  if (request[3] != 4 || size != sizeof host) return false;
  std::memcpy(&host, address, sizeof host);
  return is_public_v6(host);
}

}  // namespace

bool is_public(const sockaddr* address, socklen_t size) {
  if (address == nullptr || size < sizeof(sockaddr_in)) return false;
  const auto* bytes = reinterpret_cast<const unsigned char*>(address);
  if (address->sa_family == AF_INET) return is_public_v4(bytes + offsetof(sockaddr_in, sin_addr));
  if (address->sa_family != AF_INET6 || size < offsetof(sockaddr_in6, sin6_scope_id)) return false;
  in6_addr host{};
  std::memcpy(&host, bytes + offsetof(sockaddr_in6, sin6_addr), sizeof host);
  return is_public_v6(host);
}

uint16_t get_port(const sockaddr* address, socklen_t size) {
  if (address == nullptr || size < sizeof(sockaddr_in) ||
      (address->sa_family != AF_INET && address->sa_family != AF_INET6)) {
    return 0;
  }
  const auto* bytes =
      reinterpret_cast<const unsigned char*>(address) + offsetof(sockaddr_in, sin_port);
  return bytes[0] << 8 | bytes[1];
}

Text get_unix_path(const sockaddr* address, socklen_t size) {
  constexpr size_t offset = offsetof(sockaddr_un, sun_path);
  if (address == nullptr || size <= offset || address->sa_family != AF_UNIX) return {};
  const Text name(reinterpret_cast<const char*>(address) + offset,
                  std::min<size_t>(size, sizeof(sockaddr_un)) - offset);
  return name[0] == '\0' ? name : name.substr(0, name.find('\0'));
}

bool is_system_service(const sockaddr* address, socklen_t size) {
  constexpr uint16_t dns_port = 53;
  Text path = get_unix_path(address, size);
  consume(path, "/var");
  Text prefixes = "/dev/log /run/nscd/ /run/nslcd/ /run/systemd/ /lib/sss/ /run/mDNSResponder";
  for (Text prefix; !(prefix = next_item(prefixes, " ")).empty();) {
    if (path.starts_with(prefix)) return true;
  }
  return get_port(address, size) == dns_port;
}

bool opens_public_tunnel(Text request) {
  if (!request.starts_with("CONNECT ")) return opens_public_socks_tunnel(request);
  request = request.substr(0, request.find('\n'));
  request.remove_prefix(Text("CONNECT ").size());
  return contains(request, " HTTP/") && !consume(request, "localhost:") &&
         !consume(request, "127.0.0.1:") && !consume(request, "[::1]:");
}

}  // namespace seedpin
