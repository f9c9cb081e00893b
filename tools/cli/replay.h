// The lines that replay a failure.
#pragma once

#include <string>
#include <vector>

#include "cli/fixtures.h"
#include "cli/pin.h"
#include "core/run/process_log.h"

namespace seedpin {

// A command, as it was given to this seedpin.
struct Replay {
  std::string seedpin;  // How this program was called.
  Pin pin;
  Words command;
  bool strict = false;
  FixtureOptions fixtures;

  std::string line(std::span<const Secret> secrets = get_environment_secrets()) const;
};

// "failed with status 1", or the signal.
std::string how_it_ended(int wait_status);

// Relative if it can be, so that it holds in another checkout.
std::string from_here(const std::filesystem::path& path);

// Says how the command failed and how to replay it, whole and then by failed process.
void report_failure(const Replay& replay, int wait_status, const ProcessLog& processes);

}  // namespace seedpin
