// What all calls on POSIX timers and timer descriptors have in common. Each `real` takes the
// setting to pass on.
#pragma once

#include <sys/timerfd.h>

#include "os/clocks.h"
#include "state/timer_setting.h"
#include "state/wall_clock.h"

namespace seedpin {

inline clock::timers::Id get_timer_id(uintptr_t timer) {
  return {clock::timers::Kind::posix, timer};
}

inline void add_posix_timer(uintptr_t timer, clockid_t clock_id) {
  if (engage() && !clock::timers::add(get_timer_id(timer), clock_id)) note(Gap::timers_full);
}

template <class Call>
int set_timer(clock::timers::Id id, std::optional<clockid_t> clock_id, bool is_absolute,
              const itimerspec* given, Call real) {
  // Which clock it is matters only to a date.
  if (!clock_id && is_absolute && given != nullptr && engage()) {
    clock_id = wall_clock::guess_clock_id(given->it_value);
  }
  const TimerSetting setting(id, clock_id.value_or(CLOCK_MONOTONIC), is_absolute, given);
  return setting.finish(static_cast<int>(real(setting.get_real_setting())));
}

template <class Call>
int set_posix_timer(uintptr_t timer, int flags, const itimerspec* given, Call real) {
  const clock::timers::Id id = get_timer_id(timer);
  return set_timer(id, clock::timers::find_clock_id(id), (flags & TIMER_ABSTIME) != 0, given, real);
}

template <class Call>
int set_descriptor_timer(int fd, int flags, const itimerspec* given, Call real) {
  const bool is_absolute = (flags & TFD_TIMER_ABSTIME) != 0;
  return set_timer({clock::timers::Kind::descriptor, static_cast<unsigned>(fd)},
                   is_absolute && engage() ? os::clock_of_timerfd(fd) : std::nullopt, is_absolute,
                   given, real);
}

}  // namespace seedpin
