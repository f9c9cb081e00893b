// The spellings that stdio and the rest of the system use, which are not cancellation points, and
// the select that takes any number of descriptors.
#include <poll.h>
#include <sys/uio.h>

#include "hooks/poll.h"
#include "hooks/sleep.h"
#include "hooks/sockets.h"
#include "os/hook.h"
#include "os/macos/quietly.h"
#include "state/entropy.h"

extern "C" {
ssize_t readv$NOCANCEL(int, const iovec*, int);
ssize_t writev$NOCANCEL(int, const iovec*, int);
int connect$NOCANCEL(int, const sockaddr*, socklen_t);
int accept$NOCANCEL(int, sockaddr*, socklen_t*);
int poll$NOCANCEL(pollfd*, nfds_t, int);
int select$DARWIN_EXTSN(int, fd_set*, fd_set*, fd_set*, timeval*);
}

namespace seedpin {

SEEDPIN_HOOK(int, open$NOCANCEL, const char* path, int flags, ...) {
  SEEDPIN_MODE_AFTER(flags);
  return descriptors::opened(real_open$NOCANCEL(path, flags, mode));
}

SEEDPIN_HOOK(int, openat$NOCANCEL, int folder, const char* path, int flags, ...) {
  SEEDPIN_MODE_AFTER(flags);
  return descriptors::opened(real_openat$NOCANCEL(folder, path, flags, mode));
}

SEEDPIN_HOOK(int, close$NOCANCEL, int fd) {
  return real_close$NOCANCEL(descriptors::before_close(fd));
}

SEEDPIN_HOOK(ssize_t, read$NOCANCEL, int fd, void* buffer, size_t size) {
  return transfers::read(fd, buffer, size, [=] { return real_read$NOCANCEL(fd, buffer, size); });
}

SEEDPIN_HOOK(ssize_t, pread$NOCANCEL, int fd, void* buffer, size_t size, off_t offset) {
  return transfers::read(fd, buffer, size,
                         [=] { return real_pread$NOCANCEL(fd, buffer, size, offset); });
}

SEEDPIN_HOOK(ssize_t, readv$NOCANCEL, int fd, const iovec* parts, int count) {
  return transfers::read_parts(fd, transfers::buffers(parts, count),
                               [=] { return real_readv$NOCANCEL(fd, parts, count); });
}

SEEDPIN_HOOK(ssize_t, write$NOCANCEL, int fd, const void* buffer, size_t size) {
  return transfers::write(fd, buffer, size, [=] { return real_write$NOCANCEL(fd, buffer, size); });
}

SEEDPIN_HOOK(ssize_t, writev$NOCANCEL, int fd, const iovec* parts, int count) {
  return transfers::write_parts(fd, transfers::buffers(parts, count),
                                [=] { return real_writev$NOCANCEL(fd, parts, count); });
}

SEEDPIN_HOOK(int, connect$NOCANCEL, int fd, const sockaddr* address, socklen_t size) {
  return connect_socket(fd, address, size,
                        [=] { return real_connect$NOCANCEL(fd, address, size); });
}

SEEDPIN_HOOK(int, accept$NOCANCEL, int fd, sockaddr* address, socklen_t* size) {
  return finish_accept(fd, real_accept$NOCANCEL(fd, address, size));
}

SEEDPIN_HOOK(int, nanosleep$NOCANCEL, const timespec* length, timespec* remainder) {
  return sleep_setting_errno(CLOCK_MONOTONIC, 0, length, remainder, [=](const timespec*) {
    return real_nanosleep$NOCANCEL(length, remainder);
  });
}

SEEDPIN_HOOK(int, poll$NOCANCEL, pollfd* fds, nfds_t count, int timeout) {
  return poll_descriptors(fds, count, timeout,
                          [=] { return real_poll$NOCANCEL(fds, count, timeout); });
}

SEEDPIN_HOOK(int, select$DARWIN_EXTSN, int count, fd_set* reads, fd_set* writes, fd_set* errors,
             timeval* timeout) {
  return select_descriptors(count, reads, timeout, [=] {
    return real_select$DARWIN_EXTSN(count, reads, writes, errors, timeout);
  });
}

}  // namespace seedpin
