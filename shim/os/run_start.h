// The real clocks at the start of a run.
#pragma once

#include "core/run/run_clock.h"
#include "os/system.h"

namespace seedpin::os {

// The timeline's zero was `elapsed` ago.
inline void record_run_start(RunClock& clock, Nanos elapsed) {
  clock.file_clock_start = read_file_clock() - elapsed;
  clock.monotonic_start = read_kernel_clock(monotonic_clock) - elapsed;
  clock.real_start = read_kernel_clock(CLOCK_REALTIME) - elapsed;
}

}  // namespace seedpin::os
