// A randomization test of whether a difference between two trials decides their results.
#pragma once

#include <optional>

#include "trials/engine.h"

namespace seedpin {

using TrialSource = std::function<Trial()>;

struct Evidence {
  uint64_t run_count = 0;    // Of each of the two kinds.
  uint64_t order_count = 0;  // The reciprocal of the p-value.

  // `change` completes "and 8 of 8 passed ...".
  std::string describe(Text change) const;
};

// Runs n trials of each kind in a random order. If the results do not depend on the kind, then
// whatever else they depend on, they match that order with a probability of at most 1 / C(2n, n).
// n starts at 8 and grows with each test that is rejected, so that the probabilities of a false
// confirmation add up to less than 1 in 1,000 over all the tests of one command.
class Confirmer {
 public:
  explicit Confirmer(Engine& engine) : engine_(engine) {}

  // Stops at the first trial of `failing` that passes, or of `passing` that fails.
  std::optional<Evidence> confirm(const TrialSource& failing, const TrialSource& passing);
  std::optional<Evidence> confirm(const Trial& failing, const Trial& passing);

 private:
  Engine& engine_;
  uint64_t run_count_ = 8;
};

}  // namespace seedpin
