// The dates that the program reads.
#pragma once

#include <ctime>

#include "clock/clock.h"
#include "state/process.h"
#include "state/thread.h"

namespace seedpin::wall_clock {

bool is_pinned_slow_path();
Nanos read_slow_path();

inline bool is_pinned() {
  return (thread.is_engaged && process.clock_gate.is_open()) || is_pinned_slow_path();
}

inline bool can_read_fast() { return clock::can_read_fast() && process.clock_gate.is_open(); }

inline Nanos read_fast() {
  return thread.last_reading = clock::to_wall_time(clock::read_time_fast());
}

// One reading by the program. Only if `is_pinned`.
inline Nanos read() { return can_read_fast() ? read_fast() : read_slow_path(); }

inline void record_monotonic_reading(Nanos reading) {
  if (thread.is_engaged) clock::record_monotonic_reading(reading);
}

// Also true for a deadline that was computed before the process switched to the real date.
bool is_pinned_deadline(Nanos deadline);

// For a deadline whose clock cannot be found out: the one that it is nearer to.
clockid_t guess_clock_id(const timespec& deadline);

}  // namespace seedpin::wall_clock
