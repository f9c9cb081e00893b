// Which seed, date and zone each trial of a hunt gets. It depends on nothing but the hunt's seed,
// its options, and when the command reads the clock.
#pragma once

#include <vector>

#include "trials/calendar.h"
#include "trials/trial.h"

namespace seedpin {

struct Variety {
  bool seed = true;
  bool date = true;
  bool zone = true;
  Direction direction = Direction::past;
};

// A hunt's dates follow the day on which it was first made, so its seed carries that day in front:
// 20240309284910482. Any other number is put behind today's date.
uint64_t with_day(uint64_t seed, Nanos today);
// Noon in UTC two days before that day, or before today if that is earlier. It is a past date in
// every zone.
Nanos get_ordinary_epoch(uint64_t hunt_seed);

// A 32-bit seed for each number, and never the same for two.
uint64_t nth_seed(uint64_t series, uint64_t number);

class Plan {
 public:
  // The first trials have the ordinary date, and show when the command reads the clock.
  static constexpr uint64_t baselines = 2;

  // `ordinary` has what is not varied. Its epoch counts only if `has_epoch`.
  Plan(uint64_t hunt_seed, Pin ordinary, bool has_epoch, Variety variety);

  // Counting from 1. If seeds vary, no two trials have the same one.
  Trial trial(uint64_t number) const;
  Nanos get_epoch() const { return ordinary_.epoch; }
  void learn(const Result& baseline);

 private:
  const Occasion& nth(std::vector<Occasion> Calendar::* list, uint64_t n) const;
  void aim(Trial& trial, const Occasion& boundary, uint64_t n) const;

  uint64_t hunt_seed_;
  Pin ordinary_;
  bool has_epoch_;
  Variety variety_;
  Nanos origin_;  // Varied dates lie on one side of it.
  std::vector<std::string> zones_;
  std::vector<Calendar> calendars_;  // By zone.
  std::vector<Nanos> aims_;
  bool has_seen_pass_ = false;
};

}  // namespace seedpin
