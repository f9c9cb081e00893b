// Finds the timer behind a remainder. A program that reads the monotonic clock, adds 100 ms and
// then works for 3 passes 97 to the kernel. Its deadline still lies a whole number of milliseconds
// after a reading that it got from us, which nanosecond digits seldom do by chance.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "clock/timeout.h"

namespace seedpin::clock {

// A moment on both clocks.
struct Reading {
  Nanos real = 0;
  Nanos time = 0;
};

class ReadingHistory {
 public:
  void add(const Reading& reading) {
    recent_[recent_count_++ % recent_.size()] = reading;
    if (const uint32_t index = first_count_; index < first_.size()) {
      first_[index] = reading;
      first_count_ = index + 1;
    }
  }

  // What a test times starts right after it reads the wall clock, so the next readings are kept.
  void start_interval() {
    first_count_ = 0;
    has_interval_ = true;
  }

  const Reading& get_recent(uint32_t age) const {
    return recent_[(recent_count_ - 1 - age) % recent_.size()];
  }

  // Whether a reading at `real` would have been displaced by the later ones.
  bool has_dropped(Nanos real) const { return real < get_recent(recent_.size() - 1).real; }

  // The time at which the timer is due, if `length` is a remainder of one that this thread set.
  std::optional<Nanos> find_due_time(Nanos length, const Timeout& timeout) const {
    if (timeout.precision == millisecond) {
      return timeout.is_event_queue && has_interval_ ? find_coarse_due_time(length) : std::nullopt;
    }
    // Each layer between the program and the call may have made a new deadline of the remainder,
    // and may have rounded it to microseconds.
    const Nanos rounding = !timeout.is_sleep && length % microsecond == 0 ? microsecond : 0;
    Reading match;
    for (uint32_t layer = 0; layer < max_layers; ++layer) {
      const Nanos deadline = get_recent(layer).real + length;
      for (const Reading& reading : recent_) compare(reading, deadline, float_error, match);
      for (const Reading& reading : first_) compare(reading, deadline, float_error, match);
      for (uint32_t age = layer; age < layer + 3; ++age) {
        compare(get_recent(age), deadline, rounding + float_error, match);
      }
    }
    return match.real != 0 ? std::optional(match.time) : std::nullopt;
  }

 private:
  static constexpr uint32_t max_layers = 8;
  static constexpr Nanos round_length = 10 * millisecond;
  static constexpr Nanos float_error = 2;  // Python keeps its seconds in doubles.

  // Keeps the latest reading that matches, with the timer's length added to its time.
  static void compare(const Reading& reading, Nanos deadline, Nanos tolerance, Reading& match) {
    const Nanos length = deadline - reading.real + tolerance;
    if (reading.real > match.real && length >= millisecond &&
        length % millisecond <= 2 * tolerance) {
      match = {reading.real, reading.time + round_down(length, millisecond)};
    }
  }

  // Whole milliseconds have no digits to compare. So only a multiple of 10 ms matches, and only
  // from inside the interval that is being measured, which keeps the result within real time.
  std::optional<Nanos> find_coarse_due_time(Nanos length) const {
    for (const Reading& reading : std::span(first_).first(first_count_)) {
      const Nanos total = get_recent(0).real + length - reading.real;
      if (total >= 2 * round_length && total % round_length < millisecond &&
          round_down(total, round_length) > length) {
        return reading.time + round_down(total, round_length);
      }
    }
    return std::nullopt;
  }

  uint32_t recent_count_ = 0;
  uint32_t first_count_ = 0;
  bool has_interval_ = false;
  std::array<Reading, 16> recent_{};
  std::array<Reading, 8> first_{};
};

}  // namespace seedpin::clock
