// Programs built before glibc 2.33 read file times through these.

#include "hooks/stat.h"

#include "os/hook.h"

namespace seedpin {

#define SEEDPIN_XSTAT_HOOKS(wide)                                                                  \
  SEEDPIN_HOOK(int, __xstat##wide, int version, const char* path, struct stat##wide* out) {        \
    return file_times::show_status({AT_FDCWD, path}, out, real___xstat##wide(version, path, out)); \
  }                                                                                                \
  SEEDPIN_HOOK(int, __lxstat##wide, int version, const char* path, struct stat##wide* out) {       \
    return file_times::show_status({AT_FDCWD, path}, out,                                          \
                                   real___lxstat##wide(version, path, out));                       \
  }                                                                                                \
  SEEDPIN_HOOK(int, __fxstat##wide, int version, int fd, struct stat##wide* out) {                 \
    return show_descriptor_status(fd, out, real___fxstat##wide(version, fd, out));                 \
  }                                                                                                \
  SEEDPIN_HOOK(int, __fxstatat##wide, int version, int dirfd, const char* path,                    \
               struct stat##wide* out, int flags) {                                                \
    return file_times::show_status({dirfd, path}, out,                                             \
                                   real___fxstatat##wide(version, dirfd, path, out, flags));       \
  }

SEEDPIN_EACH_WIDTH(SEEDPIN_XSTAT_HOOKS)

}  // namespace seedpin
