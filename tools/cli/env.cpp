#include <cstdio>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/format.h"
#include "cli/library.h"
#include "os/preload.h"

namespace seedpin {
namespace {

bool output_is_github_env() {
  std::error_code error;
  return std::filesystem::equivalent("/dev/stdout", environment_value("GITHUB_ENV"), error);
}

// That file has no quoting, and a line break would start another variable.
std::string github_line(const std::string& name, const std::string& value) {
  if (value.find_first_of("\r\n") != std::string::npos) {
    throw Refusal(name + " has a line break, which $GITHUB_ENV cannot hold");
  }
  return format_text("{}={}\n", name, value);
}

}  // namespace

void print_env(Pin pin, const std::string& format, bool quiet) {
  const std::filesystem::path library = working_library();
  if (!os::can_be_listed(library.native())) {
    throw Refusal(
        format_text("{} cannot hold the path {}, which has a space or a colon. Install seedpin "
                    "elsewhere, or use seedpin run",
                    os::preload_variable, printable(library.native())));
  }
  // Later commands see the variable as it is, and may parse it as an integer.
  if (pin.epoch == pin.default_epoch) pin.epoch = round_down(pin.epoch, second);
  pin.root = pin.project_root();  // Later commands may start in other folders.
  Variables variables = pin.variables();
  variables.emplace_back(os::preload_variable, preload_list(library));

  const bool for_github = format.empty() ? output_is_github_env() : format == "github";
  std::string text;
  for (const auto& [name, value] : variables) {
    text +=
        for_github ? github_line(name, value) : format_text("export {}={}\n", name, quote(value));
  }
  if (!quiet) say(Tone::plain, pin.banner());
  std::fputs(text.c_str(), stdout);
}

}  // namespace seedpin
