// What the command and its helper for trials share of reading their arguments.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/replay.h"

namespace seedpin {

// The commands that run many trials. They need large libraries, so they are a program of their own.
struct TrialCommand {
  const char* name;
  const char* about;
};

constexpr std::array<TrialCommand, 6> trial_commands{{
    {"hunt", "Search seeds and awkward dates for a failure"},
    {"explain", "Narrow a failure to the draw or clock reading behind it"},
    {"check", "Find out whether a command replays"},
    {"trace", "List who reads entropy and time"},
    {"sample", "Run N times and require K passes"},
    {"regress", "Run the saved seeds"},
}};

// As typed.
struct Given {
  PinFlags pin;
  FixtureOptions fixtures;
  bool quiet = false;
  bool strict = false;
  bool prints_clock_log = false;
  std::string replay_file;
};

void add_pin_flags(CLI::App& command, PinFlags& flags, bool& quiet);

// A subcommand whose last arguments are a command to run.
CLI::App& add_command_runner(CLI::App& app, const char* name, const char* about, Given& given);

// False if it has printed the help or the version. Throws Refusal.
bool parse(CLI::App& app, const Words& arguments, bool takes_command);

// `parsed` is from `add_command_runner`. Throws Refusal.
Replay replay_from(const CLI::App& parsed, const Words& arguments, const Given& given);

// Says what went wrong if it throws.
int status_of(const std::function<int()>& program);

}  // namespace seedpin
