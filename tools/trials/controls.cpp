#include "trials/controls.h"

#include "cli/format.h"

namespace seedpin {
namespace {

// With fewer, a flake could fail with the hunt's seeds and then pass with all the fresh ones.
constexpr uint64_t min_collision_count = 6;

TrialSource repeat_pin(const Pin& pin) {
  return [pin] { return Trial{pin}; };
}

TrialSource use_fresh_seeds(const Pin& pin) {
  return [pin] {
    Trial trial{pin};
    trial.pin.seed = fresh_seed();
    return trial;
  };
}

}  // namespace

void Controls::add_pass(const Pin& pin) {
  if (!passing_pin_) passing_pin_ = pin;
}

TrialSource Controls::vary_seed(const Pin& pin) const {
  return varies_seed_ ? use_fresh_seeds(pin) : repeat_pin(pin);
}

bool Controls::needs_isolation(const Result& result) {
  return result.failed() && (result.has_overlapped || result.trial.tracing);
}

Result Controls::repeat_in_isolation(const Result& failure) {
  Trial trial = failure.trial;
  trial.tracing = nullptr;
  Result result = engine_.run(trial);
  // The repeat may have collided with what the first run of its seed left behind.
  const bool is_ambiguous =
      failure.has_overlapped || get_signature(result) != get_signature(failure);
  if (result.failed() && is_ambiguous && passing_pin_ && !run_control(repeat_pin(*passing_pin_))) {
    trial.pin = vary_seed(trial.pin)().pin;
    result = engine_.run(trial);
  }
  if (result.failed()) return result;
  add_pass(trial.pin);
  if (!failure.has_overlapped) {
    // Tracing is the cause only if the failure returns with it.
    return engine_.run(failure.trial).failed() ? result : failure;
  }
  if (engine_.get_job_count() > 1) {
    say(Tone::warning,
        format_text("run {} {} beside another run, and passed alone{}. Runs may share "
                    "files or ports, so the rest run one at a time",
                    trial.number, failure.ending(),
                    trial.pin.seed == failure.trial.pin.seed ? "" : " with a new seed"));
    engine_.set_job_count(1);
  }
  return result;
}

bool Controls::needs_real_time(const Pin& pin) {
  const TrialSource at_real_time = [source = vary_seed(pin)] {
    Trial trial = source();
    set_default_epoch(trial.pin);
    return trial;
  };
  if (has_epoch_ || !run_control(at_real_time)) return false;
  const TrialSource at_past_time = vary_seed(pin);
  return confirmer_.confirm(at_past_time, at_real_time).has_value();
}

void Controls::require_repeatable_seed(const Pin& pin, Text advice) {
  if (!confirmer_.confirm(repeat_pin(pin), use_fresh_seeds(pin))) return;
  throw Refusal(format_text(
      "the command fails with a seed that it has run with before, and passes with new ones, so it "
      "collides with what an earlier run left behind. {}",
      advice));
}

Diagnosis Controls::diagnose(const Findings& findings) {
  if (passing_pin_) {
    const Pin& pin = *passing_pin_;
    if (run_control(vary_seed(pin))) return Diagnosis::flaky;
    if (!varies_seed_) require_repeatable_seed(pin, "Add seed to --vary");
    return needs_real_time(pin) ? Diagnosis::needs_real_time : Diagnosis::flaky;
  }

  const Pin pin = findings.all()[0].failures[0].trial.pin;
  if (run_control(vary_seed(pin))) {
    if (findings.runs() >= min_collision_count) {
      require_repeatable_seed(pin, "Hunt with another --seed");
    }
    return Diagnosis::flaky;
  }
  if (needs_real_time(pin)) return Diagnosis::needs_real_time;
  Pin flowing = pin;
  flowing.clock = ClockMode::flow;
  if (pin.clock != ClockMode::flow && run_control(vary_seed(flowing)) &&
      confirmer_.confirm(vary_seed(pin), vary_seed(flowing))) {
    throw Refusal(
        "the command fails under the pinned clock and passes with --clock flow, so it expects work "
        "to take time. Hunt with --clock flow");
  }
  return Diagnosis::broken;
}

}  // namespace seedpin
