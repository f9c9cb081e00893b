#include "os/descriptors.h"

#include <fcntl.h>
#include <linux/random.h>
#include <unistd.h>

#include "os/hook.h"
#include "os/linux/syscall.h"
#include "os/sockets.h"
#include "os/stdio.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

bool is_random_device(const struct stat& status) {
  // makedev(1, 8) and makedev(1, 9)
  return S_ISCHR(status.st_mode) && (status.st_rdev == 0x108 || status.st_rdev == 0x109);
}

bool is_terminal(const struct stat& status) {
  const dev_t driver = status.st_rdev >> 8 & 0xFFF;
  return S_ISCHR(status.st_mode) && (driver == 5 || (driver >= 136 && driver <= 143));
}

bool is_readable(int fd) {
  const long flags = status_flags(fd);
  return (flags & O_PATH) == 0 && (flags & O_ACCMODE) != O_WRONLY;
}

bool is_kernel_uuid(int fd, const struct stat& status) {
  if (status.st_mode != (S_IFREG | 0444) || status.st_size != 0) return false;
  constexpr Text path = "/proc/sys/kernel/random/uuid";
  FixedText<48> link("/proc/self/fd/");
  std::array<char, path.size() + 1> target{};
  const long size =
      raw(SYS_readlinkat, AT_FDCWD, (link << fd).c_str(), target.data(), target.size());
  return size == path.size() && Text(target.data(), path.size()) == path;
}

}  // namespace

bool socket_name(int fd, bool of_peer, sockaddr* out, socklen_t* size) {
  return raw(of_peer ? SYS_getpeername : SYS_getsockname, fd, out, size) == 0;
}

void socket_option(int fd, int option, void* out, socklen_t size) {
  raw(SYS_getsockopt, fd, SOL_SOCKET, option, out, &size);
}

// Both ends report who made it.
uint64_t socket_pair_id(int fd) {
  ucred creator{};
  socket_option(fd, SO_PEERCRED, &creator, sizeof creator);
  return creator.pid;
}

long status_flags(int fd) { return raw(SYS_fcntl, fd, F_GETFL); }

int descriptor_of(FILE* stream) {
  const int errno_before = errno;
  const int fd = stream != nullptr ? SEEDPIN_LIBC(fileno_unlocked)(stream) : -1;
  errno = errno_before;
  return fd;
}

FileIdentity identify(int fd) {
  struct stat status{};
  if (!file_status(fd, nullptr, 0, status)) return {};
  if (S_ISFIFO(status.st_mode)) return {FileKind::channel, status.st_ino};
  if (S_ISSOCK(status.st_mode)) return identify_socket(fd);
  if (is_terminal(status)) return {FileKind::channel, any_terminal};
  if ((status.st_mode & S_IFMT) == 0) return {FileKind::event};
  if (is_random_device(status) && is_readable(fd)) return {FileKind::random_device};
  return {is_kernel_uuid(fd, status) ? FileKind::kernel_uuid : FileKind::plain};
}

// Only the random devices answer this, and it is cheaper than fstat.
bool is_random_device(int fd) {
  int bits = 0;
  return raw(SYS_ioctl, fd, RNDGETENTCNT, &bits) == 0;
}

size_t file_position(int fd) {
  return static_cast<size_t>(std::max(0L, raw(SYS_lseek, fd, 0, SEEK_CUR)));
}

}  // namespace seedpin::os
