#include "trials/commands.h"

namespace seedpin {

std::optional<Abort> catch_abort(const std::function<void()>& body) {
  const auto fail = [](const std::exception& error, int status) {
    say(Tone::failure, error.what());
    return Abort{status, error.what()};
  };
  try {
    body();
    return std::nullopt;
  } catch (const Interrupted& interrupted) {
    say(Tone::warning, "interrupted");
    return Abort{128 + interrupted.signal, ""};
  } catch (const Refusal& refusal) {
    return fail(refusal, refusal.status());
  } catch (const std::exception& error) {
    return fail(error, status_refused);
  }
}

void Series::write_result(const std::function<void()>& write) {
  has_write_error |= catch_abort(write).has_value();
}

int Series::conclude(const Findings& findings, Summary summary, const std::optional<Abort>& abort,
                     int status) {
  if (abort && !abort->error.empty()) summary.errors.push_back(abort->error);
  engine.gaps().report();
  write_result([&] { json.fill([&](std::ostream& out) { write_json(out, findings, summary); }); });
  write_result(
      [&] { junit.fill([&](std::ostream& out) { write_junit(out, findings, summary); }); });
  return has_write_error ? status_refused : status;
}

}  // namespace seedpin
