// Reading file times.

#include "hooks/stat.h"

#include "os/hook.h"

namespace seedpin {

#define SEEDPIN_STAT_HOOKS(wide)                                                        \
  SEEDPIN_HOOK(int, stat##wide, const char* path, struct stat##wide* out) {             \
    return file_times::show_status({AT_FDCWD, path}, out, real_stat##wide(path, out));  \
  }                                                                                     \
  SEEDPIN_HOOK(int, lstat##wide, const char* path, struct stat##wide* out) {            \
    return file_times::show_status({AT_FDCWD, path}, out, real_lstat##wide(path, out)); \
  }                                                                                     \
  SEEDPIN_HOOK(int, fstat##wide, int fd, struct stat##wide* out) {                      \
    return show_descriptor_status(fd, out, real_fstat##wide(fd, out));                  \
  }                                                                                     \
  SEEDPIN_HOOK(int, fstatat##wide, int dirfd, const char* path, struct stat##wide* out, \
               int flags) {                                                             \
    return file_times::show_status({dirfd, path}, out,                                  \
                                   real_fstatat##wide(dirfd, path, out, flags));        \
  }

SEEDPIN_EACH_WIDTH(SEEDPIN_STAT_HOOKS)

}  // namespace seedpin
