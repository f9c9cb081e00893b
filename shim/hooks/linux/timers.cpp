// POSIX timers and timer descriptors.

#include "hooks/linux/timers.h"

#include <csignal>

#include "os/cpu.h"
#include "os/hook.h"

namespace seedpin {

SEEDPIN_TIMER_HOOK(int, timer_create, (clockid_t clock_id, sigevent* event, timer_t* timer), {
  if (event != nullptr && event->sigev_notify == SIGEV_THREAD) os::expect_threads();
  const int result = real(clock_id, event, timer);
  if (result == 0) add_posix_timer(reinterpret_cast<uintptr_t>(*timer), clock_id);
  return result;
});

SEEDPIN_TIMER_HOOK(int, timer_settime,
                   (timer_t timer, int flags, const itimerspec* given, itimerspec* old), {
                     return set_posix_timer(reinterpret_cast<uintptr_t>(timer), flags, given,
                                            [&](const itimerspec* setting) {
                                              return real(timer, flags, setting, old);
                                            });
                   });

SEEDPIN_TIMER_HOOK(int, timer_delete, (timer_t timer), {
  clock::timers::remove(get_timer_id(reinterpret_cast<uintptr_t>(timer)));
  return real(timer);
});

SEEDPIN_HOOK(int, timerfd_settime, int fd, int flags, const itimerspec* given, itimerspec* old) {
  return set_descriptor_timer(fd, flags, given, [=](const itimerspec* setting) {
    return real_timerfd_settime(fd, flags, setting, old);
  });
}

}  // namespace seedpin
