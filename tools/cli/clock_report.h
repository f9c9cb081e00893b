// What `seedpin run` says about the clock when the command has ended.
#pragma once

#include "core/run/run_state.h"

namespace seedpin {

// One line for each step of the pinned clock, with its cause.
void print_clock_log(const StepLog& steps);

// For a failed run. Prints nothing unless the pinned clock lagged far behind real time.
void suggest_flow_mode(const RunClock& clock);

}  // namespace seedpin
