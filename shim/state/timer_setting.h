// One call that sets a kernel timer.
#pragma once

#include <ctime>

#include "clock/timers.h"

namespace seedpin {

class TimerSetting {
 public:
  TimerSetting(clock::timers::Id id, clockid_t clock_id, bool is_absolute, const itimerspec* given);

  // What to pass to the kernel.
  const itimerspec* get_real_setting() const { return is_translated_ ? &translated_ : given_; }

  // Passes on the result of the real call.
  int finish(int result) const;

 private:
  clock::timers::Id id_;
  const itimerspec* given_;
  itimerspec translated_{};
  bool is_translated_ = false;
  bool counts_ = false;
  clock::timers::Schedule schedule_;
};

}  // namespace seedpin
