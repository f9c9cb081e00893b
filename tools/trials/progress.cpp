#include "trials/progress.h"

#include "cli/format.h"
#include "cli/pinned_run.h"

namespace seedpin {
namespace {

constexpr uint64_t most_failures_announced = 20;

}  // namespace

Progress::Progress(Findings& findings, uint64_t total, bool quiet)
    : findings_(findings),
      total_(total),
      quiet_(quiet),
      is_terminal_(!quiet && is_terminal()),
      start_(monotonic_now()),
      last_shown_(start_) {}

void Progress::erase_line() const {
  if (is_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::add(const Result& result) {
  const Failure* failure = findings_.add(result);
  const uint64_t failures = findings_.runs() - findings_.passes();
  if (quiet_) return;
  if (failure != nullptr && failures <= most_failures_announced) {
    erase_line();
    say(Tone::plain, format_text("run {} {}: {}", result.trial.number, failure->ending,
                                 result.trial.pin.banner()));
  }
  const Nanos now = monotonic_now();
  if (now - last_shown_ < (is_terminal_ ? second / 20 : 10 * second)) return;
  last_shown_ = now;
  const std::string line = format_text("{}{} runs in {} s, {} failed", findings_.runs(),
                                       total_ != 0 ? format_text(" of {}", total_) : "",
                                       (now - start_) / second, failures);
  erase_line();
  is_terminal_ ? void(std::fputs(("seedpin: " + line).c_str(), stderr)) : say(Tone::plain, line);
}

}  // namespace seedpin
