// More ways to read the clocks, and to wait.
#include <mach/mach_time.h>
#include <pthread.h>
#include <sys/event.h>

#include "hooks/poll.h"
#include "hooks/woke.h"
#include "os/clocks.h"
#include "os/hook.h"
#include "state/wall_clock.h"

namespace seedpin {

SEEDPIN_HOOK(uint64_t, clock_gettime_nsec_np, clockid_t id) {
  if (os::is_wall_clock(id) && wall_clock::is_pinned()) return wall_clock::read();
  const uint64_t time = real_clock_gettime_nsec_np(id);
  if (os::is_monotonic_clock(id)) {
    wall_clock::record_monotonic_reading(static_cast<Nanos>(time));
  }
  return time;
}

SEEDPIN_HOOK(uint64_t, mach_absolute_time, void) {
  const uint64_t ticks = real_mach_absolute_time();
  mach_timebase_info_data_t base{1, 1};
  mach_timebase_info(&base);
  wall_clock::record_monotonic_reading(static_cast<Nanos>(ticks * base.numer / base.denom));
  return ticks;
}

SEEDPIN_HOOK(int, pthread_cond_timedwait_relative_np, pthread_cond_t* condition,
             pthread_mutex_t* mutex, const timespec* length) {
  const bool is_gil = wakeups::objects.ignored.contains(condition);
  const Wait wait = Wait::lasting(length, is_gil ? Wait::Kind::uncounted : Wait::Kind::other);
  return woke(condition, wait, real_pthread_cond_timedwait_relative_np(condition, mutex, length));
}

SEEDPIN_HOOK(int, kevent, int queue, const struct kevent* changes, int change_count,
             struct kevent* events, int capacity, const timespec* timeout) {
  const Wait wait = capacity > 0 ? begin_queue_poll(queue, timeout) : Wait();
  const int ready =
      finish_poll(wait, real_kevent(queue, changes, change_count, events, capacity, timeout));
  for (const struct kevent& event : std::span(events, std::max(ready, 0))) {
    if (event.filter == EVFILT_READ) readiness::receive(static_cast<int>(event.ident));
  }
  return ready;
}

}  // namespace seedpin
