// What all ways to set an alarm have in common.
#pragma once

#include <sys/time.h>

#include "state/timer_setting.h"

namespace seedpin {

inline void set_alarm(const itimerspec& setting) {
  TimerSetting({clock::timers::Kind::alarm}, CLOCK_MONOTONIC, false, &setting).finish(0);
}

template <class Call>
int set_interval_timer(int which, const itimerval* value, Call real) {
  if (which != ITIMER_REAL || value == nullptr) return static_cast<int>(real());
  const itimerspec given{from_timeval(value->it_interval), from_timeval(value->it_value)};
  const TimerSetting setting({clock::timers::Kind::alarm}, CLOCK_MONOTONIC, false, &given);
  return setting.finish(static_cast<int>(real()));
}

}  // namespace seedpin
