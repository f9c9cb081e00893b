// More ways to read and write file times.

#include "hooks/linux/statx.h"
#include "hooks/utime.h"
#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, statx, int dirfd, const char* path, int flags, unsigned mask, struct statx* out) {
  return show_extended_status({dirfd, path}, out, real_statx(dirfd, path, flags, mask, out));
}

SEEDPIN_HOOK(int, futimesat, int dirfd, const char* path, const timeval* times) {
  return set_coarse_times({dirfd, path}, times, [=] { return real_futimesat(dirfd, path, times); });
}

}  // namespace seedpin
