// The stall rule. At one tick per reading, a loop that works until the clock has moved would run
// for hours. A turn is a reading after real work. A thread is stalled once its turns, while the
// clock lagged, have been too many for too long, or have kept growing as a calibration's do.
#pragma once

#include <utility>

#include "core/nanos.h"

namespace seedpin::clock {

class StallDetector {
 public:
  // At a third of real speed a loop still ends soon enough.
  static constexpr bool is_lagging(Nanos real, Nanos pinned) { return pinned < real / 3; }

  void record_activity() { has_activity_ = true; }

  // `real` and `pinned` have passed since the previous call.
  bool is_stalled(Nanos real, Nanos pinned, Nanos (*get_cpu_time)()) {
    all_.real += real;
    pinned_ = saturating_add(pinned_, pinned);
    turn_ += real;
    if (turn_ < min_turn) return false;
    if (!is_lagging(all_.real, pinned_)) {
      *this = {};
      return false;
    }
    const Nanos turn = std::exchange(turn_, 0);
    all_.turn_time += std::min(turn, full_turn);
    silent_ = std::exchange(has_activity_, false)
                  ? Lag{}
                  : Lag{silent_.real + turn, silent_.turn_time + std::min(turn, full_turn)};
    // In processor time, which a busy machine does not distort.
    const Nanos cpu_time = get_cpu_time();
    if (cpu_time_ != 0) score_growth(std::max(cpu_time - cpu_time_, min_turn / 2));
    cpu_time_ = cpu_time;
    return silent_.get_turn_seconds() >= silent_limit || all_.get_turn_seconds() >= active_limit ||
           growth_score_ >= (longest_turn_ < long_turn ? growth_limit : growth_limit - 2);
  }

 private:
  static constexpr Nanos min_turn = millisecond;       // Shorter ones are merged.
  static constexpr Nanos full_turn = 5 * millisecond;  // Shorter ones count in proportion.
  // Turns times seconds: 200 turns in 1 s, or 20 in 10 s.
  static constexpr int64_t silent_limit = 200;
  // A test runner also works between readings, but it reports its progress.
  static constexpr int64_t active_limit = 100 * silent_limit;
  // Random lengths set this many records in a row less than once in 40,000 tries. After a long turn
  // two fewer will do, since a calibrated test repeats its last turn many times.
  static constexpr int growth_limit = 8;
  static constexpr Nanos long_turn = 100 * millisecond;

  struct Lag {
    Nanos real = 0;
    Nanos turn_time = 0;

    int64_t get_turn_seconds() const { return turn_time / full_turn * (real / millisecond) / 1000; }
  };

  // One turn that is out of line costs only one point.
  void score_growth(Nanos turn) {
    const bool is_record = longest_turn_ != 0 && turn >= longest_turn_ * 3 / 2;
    if (is_record) growth_score_ += turn >= longest_turn_ * 8 ? 2 : 1;
    if (!is_record && growth_score_ > 0) --growth_score_;
    if (is_record || growth_score_ == 0) longest_turn_ = turn;
  }

  Lag all_;
  Lag silent_;
  Nanos pinned_ = 0;
  Nanos turn_ = 0;
  Nanos cpu_time_ = 0;
  Nanos longest_turn_ = 0;
  int growth_score_ = 0;
  bool has_activity_ = false;
};

}  // namespace seedpin::clock
