// What _FORTIFY_SOURCE turns calls into. An overflow is left for libc to report.

#include <poll.h>

#include "hooks/poll.h"
#include "hooks/sockets.h"
#include "os/hook.h"

namespace seedpin {

#define SEEDPIN_CHECKED_HOOKS(wide)                                                             \
  SEEDPIN_HOOK(int, __open##wide##_2, const char* path, int flags) {                            \
    return descriptors::opened(real___open##wide##_2(path, flags));                             \
  }                                                                                             \
  SEEDPIN_HOOK(int, __openat##wide##_2, int folder, const char* path, int flags) {              \
    return descriptors::opened(real___openat##wide##_2(folder, path, flags));                   \
  }                                                                                             \
  SEEDPIN_HOOK(ssize_t, __pread##wide##_chk, int fd, void* buffer, size_t size, off_t offset,   \
               size_t room) {                                                                   \
    const auto real = [=] { return real___pread##wide##_chk(fd, buffer, size, offset, room); }; \
    return offset < 0 || size > room ? real() : transfers::read(fd, buffer, size, real);        \
  }

SEEDPIN_EACH_WIDTH(SEEDPIN_CHECKED_HOOKS)

SEEDPIN_HOOK(ssize_t, __read_chk, int fd, void* buffer, size_t size, size_t room) {
  const auto real = [=] { return real___read_chk(fd, buffer, size, room); };
  return size > room ? real() : transfers::read(fd, buffer, size, real);
}

SEEDPIN_HOOK(ssize_t, __recv_chk, int fd, void* buffer, size_t size, size_t room, int flags) {
  return receive(fd, flags, [=] { return real___recv_chk(fd, buffer, size, room, flags); });
}

SEEDPIN_HOOK(ssize_t, __recvfrom_chk, int fd, void* buffer, size_t size, size_t room, int flags,
             sockaddr* address, socklen_t* length) {
  return receive(fd, flags, [=] {
    return real___recvfrom_chk(fd, buffer, size, room, flags, address, length);
  });
}

SEEDPIN_HOOK(int, __poll_chk, pollfd* fds, nfds_t count, int timeout, size_t size) {
  return poll_descriptors(fds, count, timeout,
                          [=] { return real___poll_chk(fds, count, timeout, size); });
}

SEEDPIN_HOOK(int, __ppoll_chk, pollfd* fds, nfds_t count, const timespec* timeout,
             const sigset_t* mask, size_t size) {
  return poll_descriptors(fds, count, timeout,
                          [=] { return real___ppoll_chk(fds, count, timeout, mask, size); });
}

}  // namespace seedpin
