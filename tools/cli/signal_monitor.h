// Detects that a signal was sent to the whole process group, which siginfo_t does not tell. An idle
// process in the same group receives such a signal too.
#pragma once

#include <sys/types.h>

#include "core/nanos.h"
#include "os/supervision.h"

namespace seedpin {

class SignalMonitor {
 public:
  SignalMonitor();
  SignalMonitor(const SignalMonitor&) = delete;
  SignalMonitor& operator=(const SignalMonitor&) = delete;
  ~SignalMonitor();

  // Call once for each signal that this process receives. False if the monitor could not start.
  bool was_sent_to_group(const os::Signal& signal);

 private:
  pid_t pid_ = -1;
  int socket_ = -1;
  os::Signal last_group_signal_;
  Nanos last_group_time_ = 0;
};

}  // namespace seedpin
