#include <sys/timeb.h>

#include "os/hook.h"
#include "state/wall_clock.h"

namespace seedpin {

SEEDPIN_HOOK(int, ftime, timeb* out) {
  if (out == nullptr || !wall_clock::is_pinned()) return real_ftime(out);
  const timespec now = to_timespec(wall_clock::read());
  check_output(out, sizeof *out);
  *out = {now.tv_sec, static_cast<unsigned short>(now.tv_nsec / millisecond), 0, 0};
  return 0;
}

}  // namespace seedpin
