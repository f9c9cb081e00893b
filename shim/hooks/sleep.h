// The one shape that every sleep has.
#pragma once

#include "os/clocks.h"
#include "os/symbols.h"
#include "state/process.h"
#include "state/wait.h"

namespace seedpin {

// A runtime that reports its timers also sleeps for itself, as V8 does under contention.
inline bool is_runtime_code(const void* code) {
  return process.runtime_code != nullptr &&
         os::Library::containing(code) == os::Library::containing(process.runtime_code);
}

// `real` takes the time to pass on, and returns 0 or an errno value. The default for `caller` is
// evaluated in the hook.
template <class Call>
int sleep_on(clockid_t clock_id, int flags, const timespec* time, const timespec* remainder,
             Call real, const void* caller = __builtin_return_address(0)) {
  const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
  const Wait::Kind kind = is_runtime_code(caller) || !os::measures_elapsed_time(clock_id)
                              ? Wait::Kind::uncounted
                              : Wait::Kind::sleep;
  const Wait wait = is_absolute ? Wait::until(clock_id, time, kind) : Wait::lasting(time, kind);
  const int error = real(is_absolute ? wait.deadline() : time);
  wait.ended(error == 0 ? ETIMEDOUT : error, is_absolute ? nullptr : remainder);
  return error;
}

// For calls that return a negative number and set errno.
template <class Call>
int sleep_setting_errno(clockid_t clock_id, int flags, const timespec* time,
                        const timespec* remainder, Call real,
                        const void* caller = __builtin_return_address(0)) {
  long result = 0;
  sleep_on(
      clock_id, flags, time, remainder,
      [&](const timespec* real_time) { return error_of(result = real(real_time)); }, caller);
  return static_cast<int>(result);
}

}  // namespace seedpin
