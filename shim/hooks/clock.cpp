// Reading the clocks.

#include "hooks/clock.h"

#include "os/hook.h"
#include "runtimes/seeding.h"

namespace seedpin {

SEEDPIN_HOOK(int, clock_gettime, clockid_t id, timespec* out) {
  if (id == CLOCK_REALTIME && out != nullptr && wall_clock::can_read_fast()) {
    store_output(out, to_timespec(wall_clock::read_fast()));
    return 0;
  }
  const auto real = [=] { return real_clock_gettime(id, out); };
  return os::is_monotonic_clock(id) ? read_monotonic_clock(out, real)
                                    : answer_clock_gettime(id, out, real);
}

SEEDPIN_HOOK(int, gettimeofday, timeval* out, void* zone) {
  if (runtimes::seeding.function.contains(__builtin_return_address(0))) [[unlikely]] {
    *out = runtimes::seeding.time();
    return 0;
  }
  if (out != nullptr && zone == nullptr && wall_clock::can_read_fast()) {
    store_output(out, to_timeval(wall_clock::read_fast()));
    return 0;
  }
  return answer_gettimeofday(out, zone, [=] { return real_gettimeofday(out, zone); });
}

SEEDPIN_HOOK(time_t, time, time_t* out) {
  return answer_time(out, [=] { return real_time(out); });
}

SEEDPIN_HOOK(int, timespec_get, timespec* out, int base) {
  if (base != TIME_UTC || out == nullptr || !wall_clock::is_pinned()) {
    return real_timespec_get(out, base);
  }
  store_output(out, to_timespec(wall_clock::read()));
  return base;
}

SEEDPIN_HOOK(int, clock_settime, clockid_t id, const timespec* time) {
  const auto real = [=] { return real_clock_settime(id, time); };
  return id == CLOCK_REALTIME ? refuse_to_set_clock(real) : real();
}

SEEDPIN_HOOK(int, settimeofday, const timeval* time, const void* zone) {
  return refuse_to_set_clock([=] { return real_settimeofday(time, zone); });
}

}  // namespace seedpin
