
#include "cli/format.h"
#include "trials/bisection.h"
#include "trials/commands.h"
#include "trials/confirmation.h"
#include "trials/events.h"

namespace seedpin {
namespace {

constexpr int repeats = 3;
// After this many candidates whose results did not repeat, the command is taken to be
// nondeterministic.
constexpr uint64_t max_rejection_count = 4;
// Most causes show at once, so each gets a few tries before any gets many.
constexpr std::array<size_t, 2> seeds_by_round{3, 12};
constexpr std::array<size_t, 2> dates_by_round{2, 6};

// Ordinary times in the past: near the real date, and near the failure's.
std::vector<Nanos> other_epochs(const Pin& pin) {
  const Nanos recent = get_real_time() - 3 * second * 86'400;
  const Nanos failed = std::min(pin.epoch, recent);
  const auto at = [&](Nanos time_in_month, int day_of_month, int hour_of_day) {
    const Nanos time =
        local_hour(time_in_month, day_of_month, hour_of_day, pin.zone) + 610'100 * millisecond;
    return std::max<Nanos>(time, 0);
  };
  return {at(recent, -13, 12),  round_down(recent, second), at(failed, -44, 15),
          at(recent, -136, 10), at(failed, -351, 11),       at(recent, -1081, 14)};
}

// A setting with which the command was confirmed to pass.
struct Cause {
  Pin pin;
  Evidence evidence;
};

class Explanation {
 public:
  Explanation(Engine& engine, bool quiet)
      : engine_(engine), pin_(engine.replay().pin), confirmer_(engine), quiet_(quiet) {}

  // Returns whether the command failed.
  bool give() {
    const Result failure = engine_.run({.pin = pin_, .tracing = keep_events});
    int failures = failure.failed() ? 1 : 0;
    for (int i = 1; i < repeats; ++i) failures += passes(pin_) ? 0 : 1;
    if (failures == 0) {
      say(Tone::failure,
          format_text(
              "it passed {} times with this seed, epoch and zone. If it once failed with them, "
              "the cause is scheduling or I/O",
              repeats));
      return false;
    }
    if (failures < repeats) {
      tell_no_cause(
          format_text("it failed in {} of {} runs with the same seed, epoch and zone, so look at "
                      "scheduling or I/O. seedpin check shows where runs differ",
                      failures, repeats));
      return true;
    }
    if (!quiet_) {
      say(Tone::plain,
          "it " + failure.ending() + " each time. Varying the seed, the date and the zone");
    }
    for (size_t round = 0; round < 2 && causes().empty(); ++round) vary(round);
    causes().empty() ? tell_other_causes() : tell_causes(failure);
    return true;
  }

 private:
  bool passes(const Pin& pin) { return !engine_.run({pin}).failed(); }

  // One run selects a candidate, and only the confirmation counts as evidence.
  std::optional<Cause> test_pin(const Pin& pin) {
    if (rejection_count_ == max_rejection_count || !passes(pin)) return std::nullopt;
    const std::optional<Evidence> evidence = confirmer_.confirm(Trial{pin_}, Trial{pin});
    if (evidence) return Cause{pin, *evidence};
    ++rejection_count_;
    return std::nullopt;
  }

  template <class Field, class Value>
  std::optional<Cause> test_setting(Field Pin::* field, const Value& value) {
    Pin pin = pin_;
    pin.*field = value;
    return test_pin(pin);
  }

  static void tell_no_cause(const std::string& reason) {
    say(Tone::failure, "the cause is none of the seed, the date and the zone: " + reason);
  }

  std::vector<Text> causes() const {
    std::vector<Text> names;
    if (seed_) names.emplace_back("the seed");
    if (date_) names.emplace_back("the date");
    if (zone_) names.emplace_back("the zone");
    return names;
  }

  void vary(size_t round) {
    for (size_t n = round == 0 ? 0 : seeds_by_round[0]; n < seeds_by_round[round] && !seed_; ++n) {
      seed_ = test_setting(&Pin::seed, nth_seed(pin_.seed, n));
    }
    const std::vector<Nanos> epochs = other_epochs(pin_);
    for (size_t n = round == 0 ? 0 : dates_by_round[0]; n < dates_by_round[round] && !date_; ++n) {
      date_ = test_setting(&Pin::epoch, epochs[n]);
    }
    // UTC is where tests are meant to pass, so it is blamed last.
    const bool is_utc = pin_.zone == "UTC";
    if (round != (is_utc ? 1U : 0U) || (is_utc && !causes().empty())) return;
    for (const std::string& zone : is_utc ? awkward_zones() : Words{"UTC"}) {
      if (!zone_) zone_ = test_setting(&Pin::zone, zone);
    }
  }

  void tell_causes(const Result& failure) {
    const Culprits draws = seed_ ? find_draws(failure) : Culprits{};
    // The seed also sets the clock's nanoseconds, which a program may round across a boundary.
    if (draws.events.empty() && date_) seed_.reset();
    say(Tone::failure, format_text("the cause is {}{}", join_strings(causes(), " and "),
                                   causes().size() > 1 ? " together" : ""));
    if (seed_) say_verbatim(seed_->evidence.describe(format_text("with seed {}", seed_->pin.seed)));
    if (date_) say_verbatim(date_->evidence.describe("at " + iso_time(date_->pin.epoch)));
    if (zone_) say_verbatim(zone_->evidence.describe("with TZ=" + zone_->pin.zone));
    if (seed_) tell_draws(failure, draws);
    if (date_) locate_reading(failure, date_->pin.epoch);
    if (zone_) {
      say(Tone::failure, format_text("it fails with TZ={} and passes with TZ={}",
                                     printable(pin_.zone), zone_->pin.zone));
    }
  }

  void tell_other_causes() {
    if (const std::optional<Cause> clock = pin_.clock != ClockMode::flow
                                               ? test_setting(&Pin::clock, ClockMode::flow)
                                               : std::nullopt) {
      say(Tone::failure,
          "the cause is the pinned clock itself: it passes with --clock flow, so it expects work "
          "to take time");
      return say_verbatim(clock->evidence.describe("with --clock flow"));
    }
    Pin other = pin_;
    other.seed = nth_seed(pin_.seed, 0);
    other.epoch = other_epochs(pin_)[0];
    other.zone = "UTC";
    if (const std::optional<Cause> all = test_pin(other)) {
      say(Tone::failure,
          "there are several causes: it passes only when the seed, the date and the zone all "
          "change");
      return say_verbatim(all->evidence.describe("with all three changed"));
    }
    if (rejection_count_ > 0) {
      return tell_no_cause(format_text(
          "it passed with {}, but the results did not repeat, so look at scheduling or I/O, or at "
          "what an earlier run left behind. seedpin check shows where runs differ",
          counted(rejection_count_, "other setting")));
    }
    say(Tone::failure,
        format_text("no cause was found: it failed in all {} runs, with other seeds, dates and "
                    "zones, so it is broken, or nearly always fails",
                    engine_.runs()));
  }

  Culprits find_draws(const Result& failure) {
    std::vector<Change> changes(seeds_by_round[date_ ? 0 : 1]);
    for (size_t i = 0; i < changes.size(); ++i) changes[i] = {EventKind::draw, i};
    return find_culprits(engine_, failure, changes);
  }

  void tell_draws(const Result& failure, const Culprits& draws) {
    if (draws.events.empty()) {
      return say(Tone::failure,
                 "no change to the draws made it pass, so the command probably uses TEST_SEED "
                 "itself, a sub-seed, or the clock's nanoseconds");
    }
    if (!confirm_culprits(failure, draws)) return;
    const Actor& actor = failure.log->actors[draws.events[0]->actor];
    if (!actor.is_interpreter) return;
    say(Tone::plain, format_text("an interpreter may seed its own generator from this draw, so "
                                 "look at the random values in {}",
                                 printable(actor.scope.text().empty() ? actor.program.text()
                                                                      : actor.scope.text())));
  }

  void locate_reading(const Result& failure, Nanos good_epoch) {
    const Change change{.kind = EventKind::reading,
                        .shift = round_down(good_epoch - pin_.epoch, microsecond)};
    const Culprits readings = find_culprits(engine_, failure, {change});
    if (readings.events.empty()) {
      return say(Tone::failure,
                 "no change to the clock readings made it pass, so the command probably uses "
                 "TEST_EPOCH itself");
    }
    confirm_culprits(failure, readings);
  }

  // One stray result misleads a bisection, so its answer is named only if it is confirmed.
  bool confirm_culprits(const Result& failure, const Culprits& culprits) {
    const std::optional<Evidence> evidence =
        confirmer_.confirm(Trial{pin_}, culprits.altered_trial);
    if (!evidence) {
      say(Tone::failure,
          format_text(
              "no {} could be confirmed, since the results also vary with scheduling or I/O",
              name_of(culprits.events[0]->kind)));
      return false;
    }
    tell(failure, culprits.events);
    say_verbatim(
        evidence->describe(culprits.events.size() == 1 ? "with it changed" : "with these changed"));
    return true;
  }

  void tell(const Result& failure, const std::vector<const Event*>& events) const {
    Narrator narrator(*failure.log, pin_.zone);
    const Text kind = name_of(events[0]->kind);
    narrator.tell(events.size() == 1 ? format_text("this {} decides it", kind)
                                     : format_text("it goes wrong between this {}", kind),
                  *events[0]);
    if (events.size() > 1) narrator.tell("and this one", *events[1]);
    if (failure.log->events.dropped() > 0) {
      say(Tone::warning,
          "the run had more events than the log holds, so a later one may be the culprit");
    }
  }

  Engine& engine_;
  const Pin& pin_;
  Confirmer confirmer_;
  bool quiet_;
  uint64_t rejection_count_ = 0;
  std::optional<Cause> seed_;
  std::optional<Cause> date_;
  std::optional<Cause> zone_;
};

}  // namespace

int explain(Engine& engine, bool quiet) {
  if (!quiet) say(Tone::plain, engine.replay().pin.banner());
  const bool has_cause = Explanation(engine, quiet).give();
  engine.gaps().report();
  if (!quiet) say(Tone::plain, "that took " + counted(engine.runs(), "run"));
  return has_cause ? 0 : 1;
}

}  // namespace seedpin
