// The one unit of time.
#pragma once

#include <sys/time.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <limits>

namespace seedpin {

using Nanos = int64_t;

constexpr Nanos microsecond = 1'000;
constexpr Nanos millisecond = 1'000'000;
constexpr Nanos second = 1'000'000'000;
constexpr Nanos forever = std::numeric_limits<Nanos>::max();

// Programs spell "no deadline" as the largest number they can think of.
constexpr Nanos saturating_add(Nanos a, Nanos b) {
  Nanos sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b > 0 ? forever : -forever;
  return sum;
}

constexpr Nanos round_down(Nanos time, Nanos step) { return time - time % step; }

constexpr Nanos round_up(Nanos time, Nanos step) {
  return round_down(saturating_add(time, step - 1), step);
}

constexpr bool is_valid(const timespec& time) {
  return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < second;
}

constexpr Nanos to_nanos(const timespec& time) {
  const Nanos seconds = std::clamp<Nanos>(time.tv_sec, -forever / second, forever / second);
  return saturating_add(seconds * second, time.tv_nsec);
}

// For times that are not negative.
constexpr timespec to_timespec(Nanos time) {
  const auto count = static_cast<uint64_t>(time);
  return {static_cast<time_t>(count / second), static_cast<long>(count % second)};
}

constexpr timeval to_timeval(Nanos time) {
  const timespec exact = to_timespec(time);
  return {exact.tv_sec,
          static_cast<suseconds_t>(static_cast<unsigned>(exact.tv_nsec) / microsecond)};
}

// An invalid time stays invalid.
constexpr timespec from_timeval(const timeval& time) {
  return {time.tv_sec, std::clamp<long>(time.tv_usec, -1, 1'000'000) * microsecond};
}

}  // namespace seedpin
