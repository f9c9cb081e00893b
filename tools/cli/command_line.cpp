#include "cli/command_line.h"

#include <cstdio>

#include "cli/console.h"

namespace seedpin {

void add_pin_flags(CLI::App& command, PinFlags& flags, bool& quiet) {
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->take_last();
  };
  add("--seed", flags.seed, "N", "Decimal or 0x. Default: $TEST_SEED, else a fresh one");
  add("--epoch", flags.epoch, "TIME", "Unix seconds or ISO 8601. Default: $TEST_EPOCH, else now");
  add("--clock", flags.clock, "MODE", "pinned (default), flow or frozen");
  add("--seed-format", flags.format, "N", "2 (default), or 1 for a seed from before version 0.3");
  add("--root", flags.root, "FOLDER", "The project root. Default: the nearest folder with .git");
  add("--scope", flags.scope, "NAME", "Key the command from the seed and this name alone");
  add("--skip", flags.skip, "NAMES",
      "More programs to leave unpinned; '!name' pins one that is skipped by default")
      ->join(',');
  command.add_flag("--rewind", flags.rewind, "Start each test file at the epoch");
  command.add_flag("--no-plugins", flags.no_plugins, "Leave test runners without their plug-ins");
  command.add_flag("-q,--quiet", quiet, "Print only failures and warnings");
}

CLI::App& add_command_runner(CLI::App& app, const char* name, const char* about, Given& given) {
  CLI::App& command = *app.add_subcommand(name, about)->prefix_command();
  add_pin_flags(command, given.pin, given.quiet);
  command
      .add_option("--fixtures", given.fixtures.folder,
                  "Answer HTTP requests from the recordings here")
      ->type_name("FOLDER")
      ->take_last();
  command
      .add_option("--http", given.fixtures.apis, "Another API, and the variable with its base URL")
      ->type_name("VAR=URL")
      ->allow_extra_args(false);
  command
      .add_option("--ignore-field", given.fixtures.ignored_fields,
                  "Match requests without this field")
      ->type_name("NAME")
      ->allow_extra_args(false);
  return command;
}

// CLI11 sees only what precedes `--`, since it would interpret words such as "[a,b]".
bool parse(CLI::App& app, const Words& arguments, bool takes_command) {
  const auto dashes = takes_command ? std::ranges::find(arguments, "--") : arguments.end();
  try {
    app.parse(Words(std::make_reverse_iterator(dashes), arguments.rend() - 1));
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() || app.get_subcommands()[0]->get_name() != arguments[1]) {
      throw Refusal("expected run, hunt or another command from seedpin --help, not '" +
                    printable(arguments[1]) + "'. For example: seedpin run --seed 1 -- npm test");
    }
    throw Refusal(printable(error.what()) + ". See seedpin " + arguments[1] + " --help");
  }
}

Replay replay_from(const CLI::App& parsed, const Words& arguments, const Given& given) {
  const std::string name = "seedpin " + parsed.get_name();
  Words command = parsed.remaining();
  if (!command.empty() && command[0].starts_with('-')) {
    throw Refusal("unknown option " + printable(command[0]) + ". See " + name + " --help");
  }
  const auto dashes = std::ranges::find(arguments, "--");
  const bool drops_dashes = command.empty() && dashes != arguments.end();
  command.insert(command.end(), dashes + (drops_dashes ? 1 : 0), arguments.end());
  if (command.empty()) throw Refusal("no command to run. For example: " + name + " -- npm test");
  return {arguments[0], resolve(given.pin), command, given.strict, given.fixtures};
}

int status_of(const std::function<int()>& program) {
  try {
    const int status = program();
    if (std::fflush(stdout) != 0) throw Refusal("cannot write to standard output");
    return status;
  } catch (const Refusal& refusal) {
    say(Tone::failure, refusal.what());
    return refusal.status();
  } catch (const std::exception& error) {
    say(Tone::failure, error.what());
    return status_refused;
  }
}

}  // namespace seedpin
