#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "cli/child.h"
#include "cli/commands.h"
#include "cli/format.h"
#include "trials/commands.h"
#include "trials/events.h"

namespace seedpin {
namespace {

constexpr size_t most_stacks = 25;
constexpr size_t most_frames = 8;

void tell_callers(const TraceLog& log, EventKind kind, Narrator& narrator) {
  std::map<uint32_t, std::set<std::string>> programs;
  for (const Event* event : events_of(log, kind)) {
    std::set<std::string>& names = programs[event->stack];
    if (names.size() < 4) names.emplace(log.actors[event->actor].program.text());
  }
  std::multimap<uint64_t, uint32_t, std::greater<>> by_count;
  uint64_t total = 0;
  for (uint32_t stack = 0; stack <= log.stacks.all().size(); ++stack) {
    const uint64_t count = log.stacks[stack].counts[static_cast<size_t>(kind)];
    if (count > 0) by_count.emplace(count, stack);
    total += count;
  }
  say(Tone::plain, format_text("{} from {}", counted(total, name_of(kind)),
                               counted(by_count.size(), "call stack")));
  size_t shown = 0;
  for (const auto& [count, stack] : by_count) {
    if (shown++ == most_stacks) {
      return say_verbatim(
          format_text("  and {} more, which --json lists", by_count.size() - most_stacks));
    }
    say_verbatim(printable(format_text("  {} in {}", counted(count, name_of(kind)),
                                       join_strings(programs[stack], ", "))));
    narrator.tell_stack(stack, most_frames);
  }
}

}  // namespace

void trace(const Replay& replay, ReportFile json, bool quiet) {
  // The command's own output must not mix with the JSON.
  const int output = json.is_standard_output() ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 100) : -1;
  if (output >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
  std::shared_ptr<TraceLog> log;
  const int status =
      run(replay, quiet, [&](const PinnedRun& pinned) { keep_events(*(log = pinned.trace())); });
  if (output >= 0) dup2(output, STDOUT_FILENO);

  const std::string zone = local_zone();
  Narrator narrator(*log, zone);
  for (const EventKind kind : {EventKind::draw, EventKind::reading}) {
    if (output < 0) tell_callers(*log, kind, narrator);
  }
  json.fill([&](std::ostream& out) { write_json(out, *log, zone); });
  end_like(status);
}

}  // namespace seedpin
