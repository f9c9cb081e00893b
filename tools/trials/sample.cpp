
#include <cmath>

#include "cli/format.h"
#include "trials/commands.h"
#include "trials/progress.h"

namespace seedpin {

std::pair<double, double> pass_rate_interval(uint64_t passes, uint64_t runs) {
  if (runs == 0) return {0, 1};
  constexpr double z = 1.959964;
  const auto n = static_cast<double>(runs);
  const auto k = static_cast<double>(passes);
  const double middle = (k + z * z / 2) / (n + z * z);
  const double reach = z / (n + z * z) * std::sqrt(k * (n - k) / n + z * z / 4);
  return {std::max(0.0, middle - reach), std::min(1.0, middle + reach)};
}

int sample(Series& series, uint64_t runs, uint64_t least_passes) {
  const Pin& pin = series.engine.replay().pin;
  if (!series.quiet) say(Tone::plain, "sampling with " + pin.banner());
  Findings findings(series.engine, "sample", std::to_string(pin.seed));
  const std::optional<Abort> abort = catch_abort([&] {
    Progress progress(findings, runs, series.quiet);
    uint64_t started = 0;
    series.engine.run_all(
        [&]() -> std::optional<Trial> {
          if (started == runs) return std::nullopt;
          Trial trial{pin, ++started};
          trial.pin.seed = nth_seed(pin.seed, started);
          if (pin.epoch == pin.default_epoch) set_default_epoch(trial.pin);
          return trial;
        },
        [&](const Result& result) { progress.add(result); });
  });

  const bool is_enough = findings.passes() >= least_passes;
  const auto [low, high] = pass_rate_interval(findings.passes(), findings.runs());
  findings.tell(true);
  if (findings.runs() > 0 && (!is_enough || !series.quiet)) {
    say(is_enough ? Tone::plain : Tone::failure,
        format_text("{} of {} passed, and {} must. The pass rate is {}%, or {:.0f}% to {:.0f}% "
                    "with 95% confidence",
                    findings.passes(), counted(findings.runs(), "run"), least_passes,
                    100 * findings.passes() / std::max<uint64_t>(findings.runs(), 1), 100 * low,
                    100 * high));
  }
  const char* verdict = is_enough ? "passed" : "failed";
  const int status = is_enough ? 0 : 1;
  return series.conclude(findings,
                         {abort ? abort->get_verdict() : verdict, pin.seed, std::pair(low, high)},
                         abort, abort ? abort->status : status);
}

}  // namespace seedpin
