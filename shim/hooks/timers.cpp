// Alarms.

#include "hooks/timers.h"

#include <unistd.h>

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(unsigned, alarm, unsigned seconds) {
  set_alarm({{}, {seconds, 0}});
  return real_alarm(seconds);
}

SEEDPIN_HOOK(useconds_t, ualarm, useconds_t first, useconds_t interval) {
  set_alarm({to_timespec(interval * microsecond), to_timespec(first * microsecond)});
  return real_ualarm(first, interval);
}

SEEDPIN_HOOK(int, setitimer, int which, const itimerval* value, itimerval* old) {
  return set_interval_timer(which, value, [=] { return real_setitimer(which, value, old); });
}

}  // namespace seedpin
