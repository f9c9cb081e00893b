#include "cli/clock_report.h"

#include "cli/console.h"
#include "cli/format.h"

namespace seedpin {
namespace {

Text describe_cause(StepCause cause) {
  switch (cause) {
    case StepCause::readings:
      return "readings reached a new millisecond";
    case StepCause::sleep:
      return "a sleep ended";
    case StepCause::timeout:
      return "a wait timed out";
    case StepCause::timer:
      return "a timer expired";
    case StepCause::child:
      return "a new process read the clock";
    case StepCause::test:
      return "a test or a test file started";
    case StepCause::file:
      return "a new file was examined";
    case StepCause::poll:
      return "a polling loop took the time of another thread's wait";
    case StepCause::real_time:
      return "it followed real time";
    case StepCause::wakeup:
      return "another thread or process woke it";
  }
  return "unknown";
}

double to_seconds(Nanos time) { return static_cast<double>(time) / second; }

}  // namespace

void print_clock_log(const StepLog& steps) {
  if (const uint64_t dropped = steps.get_first_index()) {
    say(Tone::plain, format_text("clock: the first {} are left out", counted(dropped, "step")));
  }
  for (uint64_t index = steps.get_first_index(); index < steps.get_count(); ++index) {
    const Step& step = steps[index];
    say(Tone::plain,
        format_text("clock: process {}: {:.6f} s to {:.6f} s: {}", step.pid, to_seconds(step.start),
                    to_seconds(step.end), describe_cause(step.cause)));
  }
}

void suggest_flow_mode(const RunClock& clock) {
  constexpr Nanos min_lag = 50 * millisecond;
  if (clock.max_lag.get() < min_lag || clock.follows_real_time) return;
  say(Tone::plain,
      format_text("the pinned clock missed {:.2f} s of real time between two readings. If a test "
                  "times its own work, add --clock flow",
                  to_seconds(clock.max_lag.get())));
}

}  // namespace seedpin
