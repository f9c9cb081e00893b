#include "cli/gaps.h"

#include <ranges>

#include "cli/console.h"
#include "cli/format.h"

namespace seedpin {
namespace {

constexpr size_t most_names_shown = 8;

Text explanation(Gap gap) {
  switch (gap) {
    case Gap::skipped:
      return "skipped, so given real entropy and the real clock";
    case Gap::static_program:
      return "statically linked and out of reach (ptrace refused, a debugger, or an old kernel), "
             "so "
             "not pinned";
    case Gap::go_runtime:
      return "built with a Go runtime that seedpin cannot enter here, so not pinned";
    case Gap::other_libc:
      return "built for another libc, so not pinned";
    case Gap::other_architecture:
      return "built for another architecture, so not pinned";
    case Gap::protected_program:
      return "protected by the system or hardened, so not pinned";
    case Gap::setuid:
      return "setuid or setgid, so not pinned";
    case Gap::cut_off:
      return "cut off from the run by another user or a sandbox, so not fully pinned";
    case Gap::public_peer:
      return "contacted a public address, so switched to real entropy and the real date";
    case Gap::real_time:
      return "kept working while watching the clock, so real time was let in and timestamps may "
             "differ";
    case Gap::external_server:
      return "contacted a server outside the run, so the clock followed real time and timestamps "
             "may differ. Starting the server inside the run restores them";
    case Gap::own_generator:
      return "seeds its default generator from sources that are not pinned";
    case Gap::unknown_runner:
      return "its plug-in could not be loaded, so tests share their worker's stream";
    case Gap::stdio:
      return "this libc's stdio could not be hooked, so FILE streams read real entropy";
    case Gap::claims_full:
      return "too many different processes, so later ones were told apart by order alone";
    case Gap::timers_full:
      return "too many timers, so some did not move the clock";
  }
  return "not pinned";
}

}  // namespace

void Gaps::add(const Notes& notes) {
  has_more_ |= notes.overflowed();
  for (const Notes::Note& note : notes.all()) {
    if (note.id == 0) break;
    if (note.written) programs_[note.gap].insert(printable(note.program.text()));
  }
}

bool Gaps::report() const {
  for (const auto& [gap, names] : programs_) {
    const size_t shown = std::min(names.size(), most_names_shown);
    std::string subject = join_strings(std::views::take(names, static_cast<long>(shown)), ", ");
    if (shown < names.size()) subject += format_text(" and {} more", names.size() - shown);
    say(Tone::warning, format_text("may not replay: {}{}{}", subject, subject.empty() ? "" : ": ",
                                   explanation(gap)));
  }
  if (has_more_) say(Tone::warning, "may not replay: more programs than could be listed");
  return !empty();
}

}  // namespace seedpin
