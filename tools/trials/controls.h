// Control runs, which tell a flake from a failure that the hunt itself caused: by running trials at
// the same time, by tracing, or by repeating a seed or a time.
#pragma once

#include "trials/confirmation.h"
#include "trials/findings.h"

namespace seedpin {

enum class Diagnosis : uint8_t {
  flaky,
  broken,
  needs_real_time,  // The failures come from starting at a time that is past, or was used before.
};

class Controls {
 public:
  Controls(Engine& engine, bool varies_seed, bool has_epoch)
      : engine_(engine), confirmer_(engine), varies_seed_(varies_seed), has_epoch_(has_epoch) {}

  void add_pass(const Pin& pin);
  bool has_pass() const { return passing_pin_.has_value(); }

  // Whether `result` counts only after `repeat_in_isolation`.
  static bool needs_isolation(const Result& result);
  // Returns the result that counts. Call it when no other trial is running. If a failure is due to
  // parallel trials, the engine runs one at a time from then on.
  Result repeat_in_isolation(const Result& failure);

  // `findings` is not empty. Throws Refusal if the command cannot be hunted with these settings.
  Diagnosis diagnose(const Findings& findings);

 private:
  bool run_control(const TrialSource& source) { return !engine_.run(source()).failed(); }
  bool needs_real_time(const Pin& pin);
  void require_repeatable_seed(const Pin& pin, Text advice);
  TrialSource vary_seed(const Pin& pin) const;

  Engine& engine_;
  Confirmer confirmer_;
  bool varies_seed_;
  bool has_epoch_;
  std::optional<Pin> passing_pin_;  // The first.
};

}  // namespace seedpin
