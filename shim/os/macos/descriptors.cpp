#include "os/descriptors.h"

#include <fcntl.h>
#include <libproc.h>
#include <sys/un.h>
#include <unistd.h>

#include "os/macos/quietly.h"
#include "os/sockets.h"
#include "os/stdio.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

// The devices get their numbers as the machine boots.
bool is_random_device(const struct stat& status) {
  struct stat known{};
  return S_ISCHR(status.st_mode) && file_status(AT_FDCWD, "/dev/urandom", 0, known) &&
         status.st_rdev >> 24 == known.st_rdev >> 24;
}

// Each end of a pipe has its own inode, but knows the other's handle.
uint64_t pipe_id(int fd, const struct stat& status) {
  pipe_fdinfo info{};
  return quietly(proc_pidfdinfo, getpid(), fd, PROC_PIDFDPIPEINFO, &info, sizeof info) ==
                 sizeof info
             ? info.pipeinfo.pipe_handle ^ info.pipeinfo.pipe_peerhandle
             : status.st_ino;
}

}  // namespace

bool socket_name(int fd, bool of_peer, sockaddr* out, socklen_t* size) {
  return quietly(of_peer ? getpeername : getsockname, fd, out, size) == 0;
}

void socket_option(int fd, int option, void* out, socklen_t size) {
  quietly(getsockopt, fd, SOL_SOCKET, option, out, &size);
}

// The two ends report different processes, so all such pairs share a channel.
uint64_t socket_pair_id(int /*fd*/) { return any_terminal; }

long status_flags(int fd) { return quietly(fcntl, fd, F_GETFL); }

int descriptor_of(FILE* stream) { return static_cast<int>(quietly(fileno, stream)); }

FileIdentity identify(int fd) {
  struct stat status{};
  if (!file_status(fd, nullptr, 0, status)) return {};
  if (S_ISFIFO(status.st_mode)) return {FileKind::channel, pipe_id(fd, status)};
  if (S_ISSOCK(status.st_mode)) return identify_socket(fd);
  if (S_ISCHR(status.st_mode) && quietly(isatty, fd) == 1) return {FileKind::channel, any_terminal};
  const bool is_readable_device =
      is_random_device(status) && (status_flags(fd) & O_ACCMODE) != O_WRONLY;
  return {is_readable_device ? FileKind::random_device : FileKind::plain};
}

bool is_random_device(int fd) { return identify(fd).kind == FileKind::random_device; }

size_t file_position(int fd) { return std::max(0L, quietly(lseek, fd, 0, SEEK_CUR)); }

}  // namespace seedpin::os
