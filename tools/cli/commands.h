// One function, and one file, for each command. They throw Refusal for bad input.
#pragma once

#include <functional>
#include <string>

#include "cli/pinned_run.h"
#include "cli/replay.h"

namespace seedpin {

// Returns the wait status to end with. `prepare` is called just before the command starts.
int run(const Replay& replay, bool quiet, const std::function<void(const PinnedRun&)>& prepare = {},
        const std::string& replay_file = {});

// `format` is "shell", "github", or empty to go by where the output leads.
void print_env(Pin pin, const std::string& format, bool quiet);

void print_subseed(const std::string& seed_flag, const std::string& name);

void advance(const std::string& duration);

}  // namespace seedpin
