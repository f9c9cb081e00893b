// The clock calls that have both a libc and a `syscall` spelling.
#pragma once

#include <sys/time.h>

#include <cerrno>
#include <ctime>

#include "os/clocks.h"
#include "state/wall_clock.h"

namespace seedpin {

template <class Call>
[[gnu::always_inline]] inline int read_monotonic_clock(const timespec* out, Call real) {
  const auto result = static_cast<int>(real());
  if (result == 0) wall_clock::record_monotonic_reading((out->tv_sec * second) + out->tv_nsec);
  return result;
}

template <class Call>
[[gnu::noinline]] int answer_clock_gettime(clockid_t id, timespec* out, Call real) {
  if (os::is_monotonic_clock(id)) return read_monotonic_clock(out, real);
  if (out == nullptr || !os::is_wall_clock(id) || !wall_clock::is_pinned()) {
    return static_cast<int>(real());
  }
  if (os::needs_privilege(id) && real() != 0) return -1;
  store_output(out, to_timespec(wall_clock::read()));
  return 0;
}

template <class Call>
[[gnu::noinline]] int answer_gettimeofday(timeval* out, void* zone, Call real) {
  if (out == nullptr || !wall_clock::is_pinned()) return static_cast<int>(real());
  if (zone != nullptr && real() != 0) return -1;
  store_output(out, to_timeval(wall_clock::read()));
  return 0;
}

template <class Call>
time_t answer_time(time_t* out, Call real) {
  if (!wall_clock::can_read_fast() && !wall_clock::is_pinned()) [[unlikely]] {
    return real();
  }
  const time_t seconds = to_timespec(wall_clock::read()).tv_sec;
  if (out != nullptr) store_output(out, seconds);
  return seconds;
}

// A test that saves the time and restores it would set the machine to the pinned date.
template <class Call>
int refuse_to_set_clock(Call real) {
  if (!wall_clock::is_pinned()) return static_cast<int>(real());
  errno = EPERM;
  return -1;
}

}  // namespace seedpin
