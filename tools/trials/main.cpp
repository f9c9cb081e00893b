// seedpin-trials: the command hands over to it, with its own arguments.

#include <unistd.h>

#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/format.h"
#include "trials/commands.h"
#include "trials/seed_list.h"

namespace seedpin {
namespace {

constexpr uint64_t most_runs = 1'000'000'000;
constexpr uint64_t most_jobs = 200;

// As typed. Each command has some of them.
struct Flags {
  std::string runs;
  std::string least_passes;
  std::string jobs;
  std::string timeout;
  std::string length;
  std::string variety;
  std::string shard;
  std::string list;
  std::string json;
  std::string junit;
  bool keeps_going = false;
  bool saves = false;
  bool uses_future = false;
};

void add_flags(CLI::App& command, Text name, Flags& flags) {
  const auto add = [&](Text commands, const char* option, std::string& value, const char* type,
                       const char* help) {
    if (!is_among(name, commands)) return;
    CLI::Option& added = *command.add_option(option, value, help)->type_name(type);
    if (Text(type) == "[FILE]") added.expected(0, 1)->default_str("-");
    added.take_last();
  };
  const Text series = "hunt sample regress";
  add("hunt", "--runs", flags.runs, "N", "Default: 200, or no limit with --for");
  add("sample", "--runs", flags.runs, "N", "Default: 10");
  add("check", "--runs", flags.runs, "N", "Default: 5");
  add("sample", "--min-pass", flags.least_passes, "K", "How many must pass. Default: all");
  add("hunt", "--for", flags.length, "TIME", "Start no run after this long, as in 10m");
  add("hunt", "--vary", flags.variety, "WHAT", "Some of seed,date,zone. Default: all");
  add("hunt", "--shard", flags.shard, "K/N", "Do the Kth of N shares. Give all the same --seed");
  add(series, "-j,--jobs", flags.jobs, "N",
      "Runs at once. Default: 1, since suites share files and ports");
  add("hunt sample regress explain check", "--timeout", flags.timeout, "TIME",
      "A longer run is a hang. Default: 10 times the slowest pass, plus 30s");
  add("hunt regress", "--list", flags.list, "FILE",
      "The saved seeds. Default: seedpin-seeds.txt in the root");
  add("hunt sample regress trace", "--json", flags.json, "[FILE]", "Write the results as JSON");
  add(series, "--junit", flags.junit, "[FILE]", "Write the results as JUnit XML");
  if (name != "hunt") return;
  command.get_option("--seed")->description("Of the whole hunt, which repeats from it");
  command.get_option("--epoch")->description(
      "The ordinary date. Default: two days before the hunt's day");
  command.add_flag("--future", flags.uses_future,
                   "Try future dates, such as 2038. Clean-ups by age may then delete live data");
  command.add_flag("--keep-going", flags.keeps_going, "Do not stop at the first finding");
  command.get_option("--list")->needs(
      command.add_flag("--save", flags.saves, "Add each finding to the saved seeds"));
}

std::optional<uint64_t> number_in(Text flag, Text text, uint64_t least, uint64_t most) {
  if (trim(text).empty()) return std::nullopt;
  const auto [number, problem] = parse_seed(text);
  if (problem.empty() && number >= least && number <= most) return number;
  refuse_value(flag, text, format_text("is not a number from {} to {}", least, most));
}

std::optional<Nanos> duration_in(Text flag, Text text) {
  if (trim(text).empty()) return std::nullopt;
  const Nanos length = checked(flag, text, parse_duration);
  if (length <= 0) refuse_value(flag, text, "is not above zero");
  return length;
}

Variety variety_in(Text text) {
  if (trim(text).empty()) return {};
  Variety variety{false, false, false};
  for (Text word; !(word = next_item(text, ", \t\r")).empty();) {
    const auto is = [&](Text name) {
      return same_letters(word, name) || same_letters(word, std::string(name) + 's');
    };
    if (!is("seed") && !is("date") && !is("zone")) {
      refuse_value("--vary", word, "is not one of seed, date and zone");
    }
    variety = {variety.seed || is("seed"), variety.date || is("date"), variety.zone || is("zone")};
  }
  return variety;
}

bool is_given(const std::string& flag, const char* variable) {
  return !trim(flag).empty() || !trim(environment_value(variable)).empty();
}

HuntOptions hunt_options(const Flags& flags, const PinFlags& pin,
                         const std::filesystem::path& list) {
  HuntOptions options{.runs = number_in("--runs", flags.runs, 1, most_runs),
                      .length = duration_in("--for", flags.length),
                      .variety = variety_in(flags.variety),
                      .keeps_going = flags.keeps_going,
                      .has_epoch = is_given(pin.epoch, variable::epoch),
                      .list = flags.saves ? list : ""};
  if (flags.uses_future && !options.variety.date) throw Refusal("--future needs date in --vary");
  if (flags.uses_future) options.variety.direction = Direction::future;
  if (trim(flags.shard).empty()) return options;
  const auto [own, all] = split_at(flags.shard, "/");
  if (trim(own).empty() || trim(all).empty()) throw Refusal("--shard takes K/N, as in 2/8");
  options.shards = number_in("--shard's N", all, 1, 100'000).value_or(1);
  options.shard = number_in("--shard's K", own, 1, options.shards).value_or(1);
  if (options.shards > 1 && !is_given(pin.seed, variable::seed)) {
    throw Refusal("--shard needs --seed, the same for every shard");
  }
  return options;
}

// The file name is optional, so the word after `option` may have been meant as the command.
void require_unambiguous_path(const std::string& option, const std::string& path,
                              const Words& arguments, bool is_command_separated) {
  if (path.empty() || path == "-" || path.ends_with(".json") || path.ends_with(".xml") ||
      std::ranges::contains(arguments, option + '=' + path)) {
    return;
  }
  std::error_code error;
  const bool is_program =
      std::filesystem::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
  if (is_command_separated && !is_program) return;
  throw Refusal(format_text(
      "'{1}' after {0} could be the report or the command. Write {0}={1} for the report, or "
      "{0} -- {1} for the command",
      option, printable(path)));
}

void require_distinct_files(const Flags& flags, const std::filesystem::path& list) {
  std::set paths{std::filesystem::weakly_canonical(list)};
  for (const std::string& path : {flags.json, flags.junit}) {
    std::error_code error;
    if (path.empty() || path == "-" || std::filesystem::is_other(path, error)) continue;
    if (paths.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second) {
      continue;
    }
    throw Refusal(
        format_text("{} is named for two of the reports and the seed list", printable(path)));
  }
}

int run_series(Text name, Engine& engine, const Flags& flags, const Given& given) {
  const std::filesystem::path list = flags.list.empty()
                                         ? engine.replay().pin.project_root() / seed_list_name
                                         : std::filesystem::absolute(flags.list);
  require_distinct_files(flags, list);
  Series series{engine, ReportFile(flags.json), ReportFile(flags.junit), given.quiet};
  if (name == "hunt") return hunt(series, hunt_options(flags, given.pin, list));
  if (name == "regress") return regress(series, list);
  const uint64_t runs = number_in("--runs", flags.runs, 1, most_runs).value_or(10);
  return sample(series, runs, number_in("--min-pass", flags.least_passes, 0, runs).value_or(runs));
}

int dispatch(const Words& arguments) {
  const auto* chosen = std::ranges::find(trial_commands, arguments.size() > 1 ? arguments[1] : "",
                                         &TrialCommand::name);
  if (chosen == trial_commands.end()) throw Refusal("this program is for seedpin's own use");
  const Text name = chosen->name;
  CLI::App app("", "seedpin");
  Given given;
  Flags flags;
  CLI::App& command = add_command_runner(app, chosen->name, chosen->about, given);
  command.footer(
      format_text("The command comes last: seedpin {} [OPTIONS] -- COMMAND [ARGUMENTS]", name));
  add_flags(command, name, flags);
  if (name == "explain") {
    command.add_flag("--strict", given.strict, "No effect, but a replay line may have it");
  }
  if (!parse(app, arguments, true)) return 0;

  Replay replay = replay_from(command, arguments, given);
  require_unambiguous_path("--json", flags.json, arguments, command.remaining().empty());
  require_unambiguous_path("--junit", flags.junit, arguments, command.remaining().empty());
  if (name == "trace") trace(replay, ReportFile(flags.json), given.quiet);
  if (name == "explain" && !is_given(given.pin.seed, variable::seed)) {
    throw Refusal(
        "explain needs the failing TEST_SEED and TEST_EPOCH: put it in place of run in a replay "
        "line");
  }
  replay.pin.zone = local_zone();
  if (!environment_value("TZ").empty()) require_known_zone(replay.pin.zone);
  Engine engine(std::move(replay),
                {static_cast<unsigned>(number_in("--jobs", flags.jobs, 1, most_jobs).value_or(1)),
                 duration_in("--timeout", flags.timeout)});
  int status = 0;
  const std::optional<Abort> abort = catch_abort([&] {
    if (name == "explain") {
      status = explain(engine, given.quiet);
    } else if (name == "check") {
      status =
          check(engine, number_in("--runs", flags.runs, 2, most_runs).value_or(5), given.quiet);
    } else {
      status = run_series(name, engine, flags, given);
    }
  });
  return abort ? abort->status : status;
}

}  // namespace
}  // namespace seedpin

int main(int argc, char** argv) {
  seedpin::tolerate_broken_streams();
  return seedpin::status_of([&] { return seedpin::dispatch({argv, argv + argc}); });
}
