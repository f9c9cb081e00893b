#include "state/process.h"

#include "os/system.h"

namespace seedpin {

constinit Process process;

bool run_has_ended() {
  if (process.is_cut_off()) return !os::is_running(process.supervisor.pid);
  return (process.run->supervisor.load(std::memory_order_relaxed) & RunState::ended) != 0;
}

void note(Gap gap, Text program) { process.run->notes.add(gap, program); }

}  // namespace seedpin
