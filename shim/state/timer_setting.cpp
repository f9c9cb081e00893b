#include "state/timer_setting.h"

#include "os/clocks.h"
#include "state/wall_clock.h"

namespace seedpin {

TimerSetting::TimerSetting(clock::timers::Id id, clockid_t clock_id, bool is_absolute,
                           const itimerspec* given)
    : id_(id), given_(given) {
  if (given == nullptr || !is_valid(given->it_value) || !os::measures_elapsed_time(clock_id) ||
      !engage()) {
    return;
  }
  counts_ = clock::is_counting();
  Nanos length = to_nanos(given->it_value);
  if (length == 0) return;  // Disarms the timer. It is not a date.

  schedule_.interval = to_nanos(given->it_interval);
  if (is_absolute && os::is_monotonic_clock(clock_id)) {
    schedule_.real_due = length;
    schedule_.due = clock::estimate_due_time(length);
    return;
  }
  const Nanos start = clock::get_time();
  const Nanos real_start = os::monotonic_time();
  if (is_absolute && os::is_wall_clock(clock_id) && wall_clock::is_pinned_deadline(length)) {
    length = saturating_add(length, -clock::to_wall_time(start));
    const Nanos real_due = saturating_add(os::real_time(clock_id), length);
    translated_ = {given->it_interval, to_timespec(std::max<Nanos>(1, real_due))};
    is_translated_ = true;
  } else if (is_absolute) {
    length -= os::real_time(clock_id);
  }
  schedule_.real_due = saturating_add(real_start, std::max<Nanos>(length, 0));
  schedule_.due = saturating_add(start, std::max<Nanos>(length, 0));
}

int TimerSetting::finish(int result) const {
  if (result == 0 && counts_ && !clock::timers::set(id_, schedule_)) note(Gap::timers_full);
  return result;
}

}  // namespace seedpin
