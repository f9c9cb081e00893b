// The kernel timers that this process has armed. When one has really expired, the pinned clock
// moves to the time that it was set for.
#pragma once

#include <cstdint>
#include <optional>

#include "core/nanos.h"
#include "os/platform.h"

namespace seedpin::clock::timers {

// When a timer is due, on both clocks. Go's timers use it too.
struct Schedule {
  Nanos real_due = 0;  // On the monotonic clock. Zero when disarmed.
  Nanos due = 0;
  Nanos interval = 0;

  // The time of its latest expiry, or zero.
  Nanos get_expiry(Nanos real_time) const {
    if (real_due == 0 || real_time < real_due) return 0;
    const Nanos repeats = interval > 0 ? round_down(real_time - real_due, interval) : 0;
    return round_up(saturating_add(due, repeats), microsecond);
  }
};

enum class Kind : uint8_t { alarm = 1, posix, descriptor };

struct Id {
  Kind kind;
  uintptr_t number = 0;
};

// The clock of a POSIX timer can only be learned when it is created. False if the table is full.
bool add(Id id, clockid_t clock_id);
bool set(Id id, const Schedule& schedule);
std::optional<clockid_t> find_clock_id(Id id);
void remove(Id id);
void remove_all();

bool has_signal_timer();
bool has_descriptor_timer();

// A signal may reach any thread. A descriptor's expiry counts only for a thread that polls.
void expire_signal_timers();
void expire_descriptor_timers();

}  // namespace seedpin::clock::timers
