#include "go/timers.h"

#include "clock/clock.h"
#include "clock/timers.h"
#include "os/clocks.h"
#include "os/system.h"

namespace seedpin::go {
namespace {

struct Timer {
  std::atomic<uintptr_t> address;
  clock::timers::Schedule schedule;
};

// A timer loses its slot only to one that lies a multiple of 16 MiB away.
using TimerTable = std::array<Timer, 1 << 18>;
constinit TimerTable* timer_slots = nullptr;
constinit thread_local Nanos announced_sleep = 0;

Timer& get_slot(uintptr_t timer) { return (*timer_slots)[(timer >> 6) % timer_slots->size()]; }

// Go has read the monotonic clock a moment ago, and added the length to that.
Nanos estimate_length(Nanos real_due, Nanos period) {
  const Nanos remainder = std::max<Nanos>(0, real_due - os::monotonic_time());
  const Nanos sleep = std::exchange(announced_sleep, 0);
  if (const Nanos exact = sleep != 0 ? sleep : period; exact >= remainder) return exact;
  return round_up(remainder, remainder < millisecond ? 100 * microsecond : millisecond);
}

}  // namespace

bool reserve_timers() {
  return (timer_slots = static_cast<TimerTable*>(os::reserve(sizeof(TimerTable)))) != nullptr;
}

void before_sleeping(Nanos length) { announced_sleep = std::max<Nanos>(length, 0); }

void set_timer(uintptr_t timer, Nanos real_due, Nanos period) {
  Timer& slot = get_slot(timer);
  slot.schedule = {
      real_due, saturating_add(clock::get_base_time(), estimate_length(real_due, period)), period};
  slot.address = timer;
}

// A timer of testing/synctest runs before its real time, and does not count.
void run_timer(uintptr_t timer) {
  const Timer& slot = get_slot(timer);
  if (slot.address != timer) return;
  clock::step_process_to(slot.schedule.get_expiry(os::monotonic_time()), StepCause::timer);
}

}  // namespace seedpin::go
