#include "os/sockets.h"

#include <fcntl.h>
#include <netinet/in.h>

#include "core/addresses.h"
#include "core/keys.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

enum End { own, peers };

class SocketName {
 public:
  SocketName(int fd, End end) {
    if (!socket_name(fd, end == peers, reinterpret_cast<sockaddr*>(&storage_), &size_)) size_ = 0;
  }

  bool exists() const { return size_ != 0; }
  bool is_public() const {
    return seedpin::is_public(reinterpret_cast<const sockaddr*>(&storage_), size_);
  }

  std::optional<ServerId> get_server_id() const {
    return os::get_server_id(reinterpret_cast<const sockaddr*>(&storage_), size_);
  }

  // Ports alone, because one end may see as IPv6 what the other sees as IPv4.
  uint64_t digest() const {
    if (storage_.ss_family != AF_UNIX) {
      return reinterpret_cast<const sockaddr_in&>(storage_).sin_port;
    }
    return size_ > sizeof(sa_family_t) ? hash({reinterpret_cast<const char*>(&storage_), size_})
                                       : 0;
  }

 private:
  sockaddr_storage storage_{};
  socklen_t size_ = sizeof storage_;
};

template <class Value>
Value option_of(int fd, int option) {
  Value value{};
  socket_option(fd, option, &value, sizeof value);
  return value;
}

}  // namespace

FileIdentity identify_socket(int fd) {
  if (is_datagram_socket(fd)) return {FileKind::channel, any_datagram};
  const SocketName peer(fd, peers);
  if (!peer.exists()) {
    const bool is_listening = option_of<int>(fd, SO_ACCEPTCONN) != 0;
    return is_listening ? FileIdentity{FileKind::channel,
                                       get_listener_channel(get_server_id(fd).value_or(0))}
                        : FileIdentity{};
  }
  const uint64_t names = SocketName(fd, own).digest() + peer.digest();
  return {FileKind::channel, names != 0 ? names : socket_pair_id(fd)};
}

bool is_read_only(int fd) { return (status_flags(fd) & O_ACCMODE) == O_RDONLY; }

bool is_socket(int fd) { return SocketName(fd, own).exists(); }

bool is_datagram_socket(int fd) { return option_of<int>(fd, SO_TYPE) == SOCK_DGRAM; }

// A path has many spellings, so the file's inode stands for it.
std::optional<ServerId> get_server_id(const sockaddr* address, socklen_t size) {
  if (const uint16_t port = get_port(address, size)) return port;
  const Text path = get_unix_path(address, size);
  if (path.empty()) return std::nullopt;
  struct stat status{};
  const bool is_file = file_status(AT_FDCWD, FixedText<128>(path).c_str(), 0, status);
  return make_unix_server_id(is_file ? status.st_ino : hash(path));
}

std::optional<ServerId> get_server_id(int fd) { return SocketName(fd, own).get_server_id(); }

bool has_public_peer(int fd) { return SocketName(fd, peers).is_public(); }

Nanos blocking_timeout(int fd, int option) {
  if ((status_flags(fd) & O_NONBLOCK) != 0) return 0;
  return to_nanos(from_timeval(option_of<timeval>(fd, option)));
}

}  // namespace seedpin::os
