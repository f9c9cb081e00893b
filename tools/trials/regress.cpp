#include <set>

#include "cli/format.h"
#include "trials/commands.h"
#include "trials/progress.h"
#include "trials/seed_list.h"

namespace seedpin {

int regress(Series& series, const std::filesystem::path& list) {
  const std::string name = printable(from_here(list));
  if (!std::filesystem::exists(list)) {
    throw Refusal(format_text("there is no {}. seedpin hunt --save starts one", name));
  }
  const SeedList saved = read_seed_list(list, series.engine.replay().pin);
  Findings findings(series.engine, "regress", "latest");
  // The pins have these settings. A line that restores a default must not inherit another value.
  for (const char* setting :
       {variable::format, variable::rewind, variable::plugins, variable::scope, variable::skip}) {
    unsetenv(setting);
  }
  const std::optional<Abort> abort = catch_abort([&] {
    Progress progress(findings, saved.trials.size(), series.quiet);
    auto next = saved.trials.begin();
    // Two lines with one seed draw the same names, so they do not run at the same time.
    std::set<uint64_t> running_seeds;
    series.engine.run_all(
        [&]() -> std::optional<Trial> {
          if (next == saved.trials.end() || !running_seeds.insert(next->pin.seed).second) {
            return std::nullopt;
          }
          return *next++;
        },
        [&](const Result& result) {
          running_seeds.erase(result.trial.pin.seed);
          progress.add(result);
        });
  });

  findings.tell(true);
  for (const std::string& problem : saved.problems) say(Tone::failure, name + ", " + problem);
  const bool has_failed = !findings.all().empty();
  if (has_failed || !series.quiet) {
    say(has_failed ? Tone::failure : Tone::plain,
        format_text("{} of {} passed{}", findings.passes(), counted(findings.runs(), "saved seed"),
                    has_failed ? ". Runs are numbered by their line in " + name : ""));
  }
  const bool has_bad_line = !saved.problems.empty();
  Summary summary{.verdict = abort ? abort->get_verdict() : "passed", .errors = saved.problems};
  if (has_failed || has_bad_line) summary.verdict = "failed";
  int status = has_bad_line ? status_refused : 0;
  if (abort) status = abort->status;
  return series.conclude(findings, summary, abort, has_failed ? 1 : status);
}

}  // namespace seedpin
