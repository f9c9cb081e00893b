#include "trials/findings.h"

#include <fstream>

#include "cli/format.h"
#include "trials/calendar.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

namespace fs = std::filesystem;

std::string make_signature(const Result& failure, const Excerpt& excerpt) {
  return failure.has_hung ? "hang" : failure.ending() + '\n' + excerpt.get_signature();
}

Text verdict_on(std::optional<bool> replays) {
  if (!replays) return "Replay it with:";
  return *replays
             ? "It failed again on replay. Replay it with:"
             : "It passed on replay, so scheduling, I/O or an earlier run is behind it. It ran as:";
}

}  // namespace

std::string get_signature(const Result& failure) {
  return make_signature(failure, find_excerpt(failure.output));
}

Findings::Findings(Engine& engine, Text subcommand, const std::string& name)
    : engine_(engine),
      subcommand_(subcommand),
      log_folder_(engine.replay().pin.project_root() / ".seedpin" / (subcommand_ + '-' + name)) {}

// A log that cannot be written is no reason to lose the failure.
std::string Findings::keep_log(const Result& result) const {
  std::error_code error;
  if (fs::create_directories(log_folder_, error)) {
    std::ofstream(log_folder_.parent_path() / ".gitignore") << "*\n";
  }
  const fs::path path = log_folder_ / format_text("run-{}.log", result.trial.number);
  if (std::ofstream(path) << result.output << std::flush) return from_here(path);
  say(Tone::warning, "cannot write " + printable(path.native()));
  return "";
}

const Failure* Findings::add(const Result& result) {
  ++runs_;
  passes_ += result.failed() ? 0 : 1;
  if (!result.failed()) return nullptr;
  Excerpt excerpt = find_excerpt(result.output);
  const std::string signature = make_signature(result, excerpt);
  auto finding = std::ranges::find(findings_, signature, &Finding::signature);
  if (finding == findings_.end()) {
    finding = findings_.insert(finding, {signature, {}, result.has_hung});
  }

  std::vector<Failure>& failures = finding->failures;
  const auto place = std::ranges::upper_bound(
      failures, result.trial.number, {}, [](const Failure& other) { return other.trial.number; });
  if (place == failures.begin()) finding->excerpt = std::move(excerpt);
  Failure failure{result.trial, result.ending(), keep_log(result)};
  failure.trial.tracing = nullptr;
  return &*failures.insert(place, std::move(failure));
}

void Findings::confirm() {
  for (Finding& finding : findings_) {
    finding.replays = engine_.run(finding.failures[0].trial).failed();
  }
}

void Findings::discard_failures() {
  std::error_code error;
  for (const Finding& finding : std::exchange(findings_, {})) {
    for (const Failure& failure : finding.failures) fs::remove(failure.log, error);
  }
  runs_ = passes_;
}

bool Findings::has_signature(const std::string& signature) const {
  return std::ranges::contains(findings_, signature, &Finding::signature);
}

void Findings::tell(bool every_failure) const {
  for (const Finding& finding : findings_) {
    const auto& [trial, ending, log] = finding.failures[0];
    const size_t others = finding.failures.size() - 1;
    say(Tone::failure, format_text("run {} {}{}.", trial.number, ending,
                                   others > 0 ? format_text(", and {} more like it", others) : ""));
    for (const std::string& line : finding.excerpt.get_lines()) {
      say_verbatim("  | " + escape_text(line));
    }
    say_verbatim(format_text("  start: {}{}{}", local_time(trial.pin.epoch, trial.pin.zone),
                             trial.occasion.empty() ? "" : ", ", printable(trial.occasion)));
    if (!log.empty()) say_verbatim("  log: " + printable(log));
    say(Tone::failure, std::string(verdict_on(finding.replays)));
    for (const Failure& failure :
         std::span(finding.failures).first(every_failure ? others + 1 : 1)) {
      say_verbatim(engine_.line_for(failure.trial));
    }
  }
}

}  // namespace seedpin
