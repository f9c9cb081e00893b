#include "cli/pin.h"

#include <chrono>
#include <cstdlib>
#include <fstream>

#include "cli/console.h"
#include "cli/format.h"
#include "os/system.h"

namespace seedpin {
namespace {

template <class Value>
std::optional<Value> setting(const std::string& flag, Text flag_name, const char* variable,
                             Parsed<Value> (*parse)(Text)) {
  const bool is_flag = !trim(flag).empty();
  const char* inherited = std::getenv(variable);
  const Text text = trim(is_flag ? Text(flag) : Text(inherited != nullptr ? inherited : ""));
  if (text.empty()) return std::nullopt;
  return checked(is_flag ? format_text("{} ({})", flag_name, variable) : variable, text, parse);
}

Parsed<Text> parse_anything(Text text) { return {text, {}}; }

Parsed<std::filesystem::path> parse_folder(Text text) {
  std::error_code error;
  if (!std::filesystem::is_directory(text, error)) return {{}, "is not a folder that exists"};
  return {std::filesystem::canonical(text), {}};
}

std::string fraction_of(Nanos time) {
  std::string digits = format_text(".{:09}", time % second);
  return digits.erase(digits.find_last_not_of(".0") + 1);
}

}  // namespace

uint64_t fresh_seed() {
  uint32_t seed = 0;
  os::real_entropy(&seed, sizeof seed);
  return seed;
}

std::string local_zone() {
  if (const char* zone = std::getenv("TZ")) return *zone != '\0' ? zone : "UTC";
  std::error_code error;
  std::string name = std::filesystem::weakly_canonical("/etc/localtime", error);
  constexpr Text database = "/zoneinfo/";
  if (const size_t start = name.rfind(database); start != std::string::npos) {
    name.erase(0, start + database.size());
  } else if (!std::filesystem::exists(name, error)) {
    name = "UTC";
  } else if (!(std::ifstream("/etc/timezone") >> name)) {
    name = ":/etc/localtime";
  }
  return name == "Etc/UTC" ? "UTC" : name;
}

std::string unix_seconds(Nanos time) {
  const std::string text = std::to_string(time / second) + fraction_of(time);
  return resembles_date(text) ? text + ".0" : text;
}

// gmtime would read the local zone's file first.
std::string iso_time(Nanos time) {
  using namespace std::chrono;
  const sys_seconds instant(seconds(time / second));
  const year_month_day date(floor<days>(instant));
  const hh_mm_ss clock(instant - floor<days>(instant));
  return format_text("{}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), fraction_of(time));
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<uint64_t> given_seed(const std::string& flag) {
  return setting(flag, "--seed", variable::seed, parse_seed);
}

Pin resolve(const PinFlags& flags) {
  const std::optional<Nanos> epoch = setting(flags.epoch, "--epoch", variable::epoch, parse_epoch);
  const Nanos now = round_down(os::read_kernel_clock(CLOCK_REALTIME), millisecond);
  return {
      .seed = given_seed(flags.seed).value_or(fresh_seed()),
      .epoch = epoch.value_or(now),
      .clock = setting(flags.clock, "--clock", variable::clock, parse_clock_mode),
      .format = setting(flags.format, "--seed-format", variable::format, parse_seed_format),
      .root = setting(flags.root, "--root", variable::root, parse_folder).value_or(""),
      .scope = std::string(
          setting(flags.scope, "--scope", variable::scope, parse_anything).value_or("")),
      .skip =
          std::string(setting(flags.skip, "--skip", variable::skip, parse_skip_list).value_or("")),
      .rewind = flags.rewind || setting({}, {}, variable::rewind, parse_switch).value_or(false),
      .plugins =
          !flags.no_plugins && setting({}, {}, variable::plugins, parse_switch).value_or(true),
      .default_epoch = epoch ? -1 : now,
  };
}

Variables Pin::variables() const {
  Variables result{{variable::seed, std::to_string(seed)}, {variable::epoch, unix_seconds(epoch)}};
  if (clock) result.emplace_back(variable::clock, name_of(*clock));
  if (format) result.emplace_back(variable::format, std::to_string(std::to_underlying(*format)));
  if (!root.empty()) result.emplace_back(variable::root, root);
  if (!scope.empty()) result.emplace_back(variable::scope, scope);
  if (!skip.empty()) result.emplace_back(variable::skip, skip);
  if (rewind) result.emplace_back(variable::rewind, "1");
  if (!plugins) result.emplace_back(variable::plugins, "0");
  if (!zone.empty()) result.emplace_back("TZ", zone);
  return result;
}

std::filesystem::path Pin::project_root() const {
  if (!root.empty()) return root;
  Path found;
  os::find_project_root(found);
  return found.text();
}

std::string Pin::banner() const {
  return format_text("{}={} {}={} ({})", variable::seed, seed, variable::epoch, unix_seconds(epoch),
                     iso_time(epoch));
}

}  // namespace seedpin
