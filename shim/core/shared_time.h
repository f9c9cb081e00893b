// A point on the timeline, in nanoseconds since the run began, that only increases.
#pragma once

#include <atomic>

#include "core/nanos.h"

namespace seedpin {

// What one reading adds to the timeline. This is a stored format: docs/seeds.md.
constexpr Nanos tick = microsecond;

class SharedTime {
 public:
  Nanos get() const { return __atomic_load_n(&time_, __ATOMIC_RELAXED); }

  void raise(Nanos time) {
    Nanos seen = get();
    while (seen < time && !__atomic_compare_exchange_n(&time_, &seen, time, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
    }
  }

  Nanos add_tick() { return __atomic_add_fetch(&time_, tick, __ATOMIC_RELAXED); }

  // For a single-threaded process, which has a cheaper instruction than `add_tick`.
  Nanos& get_storage() { return time_; }

 private:
  Nanos time_ = 0;
};

}  // namespace seedpin
