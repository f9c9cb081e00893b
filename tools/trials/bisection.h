// Finds the events of a failing run that must be otherwise for it to pass.
#pragma once

#include <vector>

#include "trials/engine.h"

namespace seedpin {

// How each event in question is changed.
struct Change {
  EventKind kind{};
  uint64_t salt = 0;
  Nanos shift = 0;
};

struct Culprits {
  std::vector<const Event*> events;
  Trial altered_trial;  // Changes those events, and passed.
};

// Tries the changes on all events until one makes the run pass, then on fewer and fewer. Gives the
// first and the last of those that are left, or only one, or none if no change helps.
Culprits find_culprits(Engine& engine, const Result& failure, const std::vector<Change>& changes);

}  // namespace seedpin
