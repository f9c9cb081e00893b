#include <unistd.h>

#include <cstring>

#include "cli/child.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/format.h"
#include "cli/helpers.h"
#include "cli/library.h"

namespace seedpin {
namespace {

void hand_over_to_trials(char** arguments) {
  const std::filesystem::path program = helper_program("seedpin-trials");
  require_helper_loads(program, {arguments[1], "--help"});
  execv(program.c_str(), arguments);
  throw Refusal("cannot start " + printable(program.native()) + ": " + std::strerror(errno));
}

CLI::App& add_run(CLI::App& app, Given& given) {
  CLI::App& command = add_command_runner(app, "run", "Run a command once, pinned", given);
  command.add_flag("--prune", given.fixtures.prune,
                   "Delete recordings that a passing run did not use");
  command.add_flag("--strict", given.strict, "Fail if anything could not be pinned");
  command.add_flag("--clock-log", given.prints_clock_log, "Print why the pinned clock moved");
  command
      .add_option("--replay-file", given.replay_file, "On failure, also write the replay line here")
      ->type_name("FILE");
  command.footer(
      R"(The command comes last: seedpin run [OPTIONS] -- COMMAND [ARGUMENTS]
seedpin ends as the command ended.

Examples:
  seedpin run -- pytest -x
  seedpin run --seed 7 --epoch 2024-02-29T23:59:58 -- ./legacy_test
  seedpin run --clock flow --skip deploy.sh -- make -j8 check)");

  return command;
}

[[noreturn]] void run_and_end(const Replay& replay, const Given& given) {
  const auto prepare = [&](const PinnedRun& pinned) {
    pinned.state().clock.logs_wakeups = given.prints_clock_log;
  };
  end_like(run(replay, given.quiet, prepare, given.replay_file));
}

int dispatch(const Words& arguments) {
  CLI::App app(
      "Runs unmodified tests with seeded entropy and a pinned clock, so that two numbers replay a "
      "failure.",
      "seedpin");
  app.set_version_flag("--version", "seedpin " SEEDPIN_VERSION);
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  seedpin run -- npm test
  TEST_SEED=284910482 TEST_EPOCH=1710000000 seedpin run -- npm test
  seedpin run --help)");

  Given given;
  const CLI::App& run_command = add_run(app, given);
  // The others take time to describe, and most calls are for this one.
  if (arguments.size() > 1 && arguments[1] == "run") {
    if (parse(app, arguments, true)) run_and_end(replay_from(run_command, arguments, given), given);
    return 0;
  }
  for (const auto& [name, about] : trial_commands) app.add_subcommand(name, about);

  std::string format;
  CLI::App& env_command = *app.add_subcommand("env", "Print the variables that pin later commands");
  add_pin_flags(env_command, given.pin, given.quiet);
  env_command
      .add_option("--format", format, "Default: github when writing to $GITHUB_ENV, else shell")
      ->transform(CLI::IsMember({"shell", "github"}, CLI::ignore_case));
  env_command.footer(R"x(Examples:
  eval "$(seedpin env)"
  seedpin env >> "$GITHUB_ENV")x");

  std::string name;
  CLI::App& subseed_command =
      *app.add_subcommand("subseed", "Print a 32-bit seed for a generator of your own");
  subseed_command.add_option("NAME", name, "What it is for")->required();
  subseed_command.add_option("--seed", given.pin.seed, "Default: $TEST_SEED")->type_name("N");
  subseed_command.footer("Example:\n  ./fuzzer --seed \"$(seedpin subseed fuzzer)\"");

  // As extras, so that -90m is not taken for an option.
  CLI::App& advance_command =
      *app.add_subcommand("advance", "Move the clock, from inside a run")->prefix_command();
  advance_command.footer(
      "Takes a duration, in ns, us, ms, s, m, h, d and w.\n\nExamples:\n  seedpin advance 90m\n  "
      "seedpin advance -1d12h");

  if (!parse(app, arguments, false)) return 0;
  if (env_command) {
    print_env(resolve(given.pin), format, given.quiet);
  } else if (subseed_command) {
    print_subseed(given.pin.seed, name);
  } else if (advance_command) {
    Words parts = app.remaining(true);
    std::erase(parts, "--");
    advance(join_strings(parts, " "));
  } else {
    say_verbatim(app.help());
    return status_refused;
  }
  return 0;
}

}  // namespace
}  // namespace seedpin

int main(int argc, char** argv) {
  using namespace seedpin;
  return status_of([&] {
    tolerate_broken_streams();
    for (const TrialCommand& command : trial_commands) {
      if (argc > 1 && Text(argv[1]) == command.name) hand_over_to_trials(argv);
    }
    return dispatch({argv, argv + argc});
  });
}
