// A timed wait, as the program requests it and as the clock tracks it.
#pragma once

#include <cstdint>

#include "core/nanos.h"

namespace seedpin::clock {

struct Timeout {
  enum class Type : uint8_t { length, monotonic_deadline, wall_deadline };

  Type type = Type::length;
  Nanos value = 0;
  Nanos precision = 1;  // The unit that the call takes.
  bool is_sleep = false;
  bool is_event_queue = false;
};

struct PendingWait {
  Timeout timeout;
  Nanos start = 0;
  Nanos end = 0;
  Nanos length = 0;
  Nanos real_start = 0;  // This and the next are on the monotonic clock.
  Nanos real_deadline = 0;
  Nanos remainder = 0;  // What the kernel reported as left, after a signal.
  bool is_tentative = false;
};

}  // namespace seedpin::clock
