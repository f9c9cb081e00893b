
#include "cli/format.h"
#include "cli/pinned_run.h"
#include "trials/commands.h"
#include "trials/controls.h"
#include "trials/progress.h"
#include "trials/seed_list.h"

namespace seedpin {
namespace {

constexpr uint64_t default_runs = 200;
// A command that fails half the time does so this often in a row once in 4,000 hunts.
constexpr uint64_t failures_that_mean_broken = 12;
constexpr int status_broken = 2;
// Beyond the number of any trial.
constexpr uint64_t first_spare_seed = uint64_t{1} << 31;

class Hunt {
 public:
  Hunt(Series& series, const HuntOptions& options)
      : series_(series),
        options_(options),
        seed_(with_day(series.engine.replay().pin.seed, series.engine.replay().pin.epoch)),
        plan_(seed_, series.engine.replay().pin, options.has_epoch, options.variety),
        findings_(series.engine, "hunt", std::to_string(seed_)),
        controls_(series.engine, options.variety.seed, options.has_epoch),
        last_(options.runs.value_or(options.length ? UINT32_MAX : default_runs)),
        end_(saturating_add(monotonic_now(), options.length.value_or(forever))) {}

  int run() {
    announce();
    const std::optional<Abort> abort = catch_abort([&] {
      search();
      if (diagnosis_ != Diagnosis::broken) findings_.confirm();
    });
    const bool has_error = abort && !abort->error.empty();
    if (has_error && !diagnosis_) findings_.discard_failures();
    const bool is_broken = diagnosis_ == Diagnosis::broken;
    // Failures alone do not tell a flaky command from a broken one.
    const bool is_flaky = !findings_.all().empty() && !is_broken && has_passed();
    findings_.tell(false);
    Summary summary{"sound", seed_};
    int status = 0;
    if (is_broken) {
      summary.verdict = "broken";
      status = status_broken;
      say(Tone::failure, "the command is broken, not flaky: it failed in all " + count_runs());
    } else if (is_flaky) {
      summary.verdict = "flaky";
      status = 1;
      tell_findings();
      if (!options_.list.empty()) series_.write_result([&] { save(); });
    } else if (abort) {
      summary.verdict = abort->get_verdict();
      status = abort->status;
    }
    if (findings_.all().empty() && !has_error && !series_.quiet) {
      say(Tone::plain, "no failure in " + count_runs());
    }
    return series_.conclude(findings_, summary, abort, status);
  }

 private:
  void announce() const {
    if (options_.variety.zone && awkward_zones().empty()) {
      say(Tone::warning,
          "this machine has no time zones (the package tzdata), so all runs are in UTC");
    }
    if (series_.quiet) return;
    const Pin pin = plan_.trial(1).pin;
    say(Tone::plain,
        format_text("hunting with --seed {}{}{}", options_.variety.seed ? seed_ : pin.seed,
                    options_.variety.seed && !options_.has_epoch
                        ? ""
                        : " --epoch " + unix_seconds(plan_.get_epoch()),
                    options_.variety.direction == Direction::future ? " --future" : ""));
  }

  bool is_own(uint64_t number) const {
    return (number - 1) % options_.shards == options_.shard - 1;
  }

  // With control runs and another shard's baseline among them.
  bool has_passed() const {
    return controls_.has_pass() || (diagnosis_ && diagnosis_ != Diagnosis::broken);
  }
  uint64_t own_runs() const { return (last_ + options_.shards - options_.shard) / options_.shards; }
  std::string count_runs() const { return counted(findings_.runs(), "run"); }

  // A failure ends the hunt only once something has passed: until then it may just be broken.
  bool wants_more() const {
    if (monotonic_now() >= end_ || diagnosis_ == Diagnosis::broken) return false;
    if (findings_.all().empty()) return true;
    if (!has_passed()) return findings_.runs() < failures_that_mean_broken;
    return options_.keeps_going && diagnosis_;
  }

  void search() {
    Progress progress(findings_, last_ == UINT32_MAX ? 0 : own_runs(), series_.quiet);
    run_baselines(progress);
    run_trials(progress);
    if (findings_.all().empty()) return;
    progress.erase_line();
    diagnosis_ = controls_.diagnose(findings_);
    if (diagnosis_ == Diagnosis::needs_real_time) {
      say(Tone::warning,
          "the command fails when it starts at a past or repeated time, and passes at the real "
          "time. It may keep timestamps between runs. Those failures do not count, and the "
          "remaining runs start at the real time, so no awkward date is tried");
      findings_.discard_failures();
    }
    run_trials(progress);
  }

  // Every shard needs what the baselines show, but only one counts each.
  void run_baselines(Progress& progress) {
    while (options_.variety.date && number_ < std::min(Plan::baselines, last_) &&
           (number_ == 0 || wants_more())) {
      Trial trial = plan_.trial(++number_);
      // Shards may share a checkout or a database.
      if (!is_own(number_) && options_.variety.seed) {
        trial.pin.seed =
            nth_seed(seed_, first_spare_seed + options_.shard * Plan::baselines + number_);
      }
      const Result result = series_.engine.run(trial);
      plan_.learn(result);
      if (!result.failed()) controls_.add_pass(trial.pin);
      if (!is_own(number_)) continue;
      progress.add(is_suspect(result) ? controls_.repeat_in_isolation(result) : result);
    }
  }

  bool is_suspect(const Result& result) const {
    return Controls::needs_isolation(result) && !findings_.has_signature(get_signature(result));
  }

  std::optional<Trial> take_next_trial() {
    uint64_t number = number_ + 1;
    while (!is_own(number)) ++number;
    if (number > last_ || !wants_more()) return std::nullopt;
    Trial trial = plan_.trial(number_ = number);
    trial.tracing = nullptr;
    if (diagnosis_ == Diagnosis::needs_real_time) {
      set_default_epoch(trial.pin);
      trial.occasion.clear();
    }
    return trial;
  }

  // A failure that may be due to a parallel trial waits until the others have ended.
  void run_trials(Progress& progress) {
    std::vector<Result> suspects;
    do {
      for (const Result& suspect : std::exchange(suspects, {})) {
        progress.erase_line();
        progress.add(is_suspect(suspect) ? controls_.repeat_in_isolation(suspect) : suspect);
      }
      series_.engine.run_all([&] { return suspects.empty() ? take_next_trial() : std::nullopt; },
                             [&](Result result) {
                               if (is_suspect(result)) return suspects.push_back(std::move(result));
                               if (!result.failed()) controls_.add_pass(result.trial.pin);
                               progress.add(result);
                             });
    } while (!suspects.empty());
  }

  void tell_findings() const {
    say(Tone::failure,
        format_text("{} in {}. To find the cause, put explain in place of run in a replay line{}.",
                    counted(findings_.all().size(), "finding"), count_runs(),
                    findings_.all()[0].is_hang ? ", with --timeout" : ""));
  }

  void save() const {
    for (const Finding& finding : findings_.all()) {
      if (finding.replays == false) continue;
      const auto& [trial, ending, log] = finding.failures[0];
      const std::string& subject =
          finding.excerpt.message.empty() ? ending : finding.excerpt.message[0];
      const std::string comment = (trial.occasion.empty() ? "" : trial.occasion + ": ") +
                                  (finding.excerpt.test.empty() ? subject : finding.excerpt.test);
      const bool is_new = save_seed(options_.list, trial.pin, comment);
      say(Tone::plain,
          format_text("run {} {} in {}", trial.number, is_new ? "is saved" : "was already",
                      printable(from_here(options_.list))));
    }
  }

  Series& series_;
  const HuntOptions& options_;
  uint64_t seed_;
  Plan plan_;
  Findings findings_;
  Controls controls_;
  uint64_t last_;
  Nanos end_;
  uint64_t number_ = 0;  // Of the last trial that was started.
  std::optional<Diagnosis> diagnosis_;
};

}  // namespace

int hunt(Series& series, const HuntOptions& options) { return Hunt(series, options).run(); }

}  // namespace seedpin
