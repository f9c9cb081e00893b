#include <sys/wait.h>

#include <cstring>
#include <fstream>

#include "cli/child.h"
#include "cli/clock_report.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/format.h"
#include "cli/gaps.h"
#include "cli/helpers.h"
#include "cli/pinned_run.h"
#include "cli/replay.h"

namespace seedpin {
namespace {

void write_replay_file(const std::string& path, const Replay& replay) {
  if (path.empty() || std::ofstream(path) << replay.line() << '\n' << std::flush) return;
  const char* cause = std::strerror(errno);
  say(Tone::warning, format_text("cannot write {}: {}", printable(path), cause));
}

bool has_unpinned_static_program(const Notes& notes) {
  return std::ranges::any_of(notes.all(), [](const Notes::Note& note) {
    return note.written && note.gap == Gap::static_program;
  });
}

}  // namespace

int run(const Replay& replay, bool quiet, const std::function<void(const PinnedRun&)>& prepare,
        const std::string& replay_file) {
  const std::filesystem::path library = library_for_runs();
  const Fixtures fixtures(replay.fixtures);
  const PinnedRun pinned(library, replay.pin, replay.command, fixtures.variables());
  pinned.supervise();
  if (prepare) prepare(pinned);

  if (!quiet) say(Tone::plain, replay.pin.banner());
  Child child([&] { return pinned.exec(); });
  int status = child.wait();
  pinned.end();
  pinned.save_file_versions();
  if (pinned.state().clock.logs_wakeups) print_clock_log(pinned.state().steps);
  if (!child.complaint().empty()) refuse_command(replay.command[0], child.complaint());

  const bool has_command_failed = status != 0;
  const Fixtures::Report served = fixtures.end_run(status == 0);
  for (const auto& [tone, line] : served.lines) {
    if (!quiet || tone != Tone::plain) say(tone, line);
  }
  if (served.failed && status == 0) status = os::exited_with(1);
  Gaps gaps;
  gaps.add(pinned.state().notes);
  if (gaps.report() && replay.strict && status == 0) {
    say(Tone::failure, "the command passed, but --strict requires everything to be pinned");
    status = os::exited_with(status_refused);
  }
  if (has_command_failed) suggest_flow_mode(pinned.state().clock);
  if (status != 0) {
    write_replay_file(replay_file, replay);
    report_failure(replay, status, pinned.state().processes);
  }
  if (has_unpinned_static_program(pinned.state().notes)) require_launcher();
  return status;
}

}  // namespace seedpin
