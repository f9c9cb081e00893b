#include "state/wall_clock.h"

#include <cstdlib>

#include "os/clocks.h"
#include "state/tracing.h"

namespace seedpin::wall_clock {

bool is_pinned_slow_path() { return engage() && process.pins_wall_clock && !run_has_ended(); }

Nanos read_slow_path() {
  if (std::exchange(thread.peeks, false)) return clock::get_time() / microsecond * millisecond;
  const Nanos reading = clock::to_wall_time(clock::read_time());
  const bool is_traced = process.trace != nullptr && !clock::is_background();
  return thread.last_reading = is_traced ? tracing::read_clock(reading) : reading;
}

bool is_pinned_deadline(Nanos deadline) {
  if (is_pinned()) return true;
  if (!process.left_pinned_clock) return false;
  // Only a deadline that is near the pinned date, and far from the real one, is unambiguous.
  constexpr Nanos max_distance = 86'400 * second;
  const auto is_near = [=](Nanos now) {
    return std::abs(saturating_add(deadline, -now)) < max_distance;
  };
  return is_near(clock::get_wall_time()) && !is_near(os::real_time(CLOCK_REALTIME));
}

clockid_t guess_clock_id(const timespec& deadline) {
  const Nanos wall = is_pinned() ? clock::get_wall_time() : os::real_time(CLOCK_REALTIME);
  const auto get_distance = [&](Nanos from) {
    return std::abs(saturating_add(to_nanos(deadline), -from));
  };
  return get_distance(wall) < get_distance(os::monotonic_time()) ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

}  // namespace seedpin::wall_clock
