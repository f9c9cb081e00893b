// Writing file times.

#include "hooks/utime.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <utime.h>

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, utimensat, int dirfd, const char* path, const timespec* times, int flags) {
  return set_times({dirfd, path, flags}, times,
                   [=](const timespec* real) { return real_utimensat(dirfd, path, real, flags); });
}

SEEDPIN_HOOK(int, futimens, int fd, const timespec* times) {
  return set_times({fd}, times, [=](const timespec* real) { return real_futimens(fd, real); });
}

SEEDPIN_HOOK(int, utimes, const char* path, const timeval* times) {
  return set_coarse_times({AT_FDCWD, path}, times, [=] { return real_utimes(path, times); });
}

SEEDPIN_HOOK(int, lutimes, const char* path, const timeval* times) {
  return set_coarse_times({AT_FDCWD, path, AT_SYMLINK_NOFOLLOW}, times,
                          [=] { return real_lutimes(path, times); });
}

SEEDPIN_HOOK(int, futimes, int fd, const timeval* times) {
  return set_coarse_times({fd}, times, [=] { return real_futimes(fd, times); });
}

SEEDPIN_HOOK(int, utime, const char* path, const utimbuf* times) {
  return set_coarse_times({AT_FDCWD, path}, times, [=] { return real_utime(path, times); });
}

}  // namespace seedpin
