// What is behind a file descriptor, however it was opened or inherited.
#pragma once

#include <sys/socket.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/nanos.h"
#include "core/run/server_set.h"

namespace seedpin::os {

enum class FileKind : uint8_t {
  closed,
  plain,
  random_device,
  kernel_uuid,
  event,       // eventfd, timerfd, signalfd
  channel,     // A pipe, socket or terminal.
  connecting,  // A socket that has no peer yet. Only `descriptors` assigns this.
};

constexpr bool carries_time(FileKind kind) {
  return kind == FileKind::channel || kind == FileKind::event;
}

struct FileIdentity {
  FileKind kind = FileKind::closed;
  uint64_t channel = 0;  // The same at both ends.
};

FileIdentity identify(int fd);
bool is_random_device(int fd);
bool is_read_only(int fd);
bool is_socket(int fd);
bool is_datagram_socket(int fd);
// The server at `address`, or the one that the socket `fd` is bound as.
std::optional<ServerId> get_server_id(const sockaddr* address, socklen_t size);
std::optional<ServerId> get_server_id(int fd);
// The `FileIdentity::channel` of a listening socket.
constexpr uint64_t get_listener_channel(ServerId id) { return uint64_t{1} << 40 | id; }
bool has_public_peer(int fd);
size_t file_position(int fd);

// The SO_RCVTIMEO or SO_SNDTIMEO of a blocking socket, or zero.
Nanos blocking_timeout(int fd, int option);

}  // namespace seedpin::os
