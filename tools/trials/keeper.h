// The process that stands between the engine and one trial. It adopts whatever the trial leaves
// behind, so the whole tree can be ended without touching another trial's.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>

#include "cli/pinned_run.h"

namespace seedpin {

// The signals that interrupt a series, and that a trial is stopped with.
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
// How long a stopped trial has to clean up.
constexpr Nanos grace_period = 10 * second;

class Keeper {
 public:
  explicit Keeper(const PinnedRun& run);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  // Ends the trial if it is still going.
  ~Keeper();

  // The command's output, which never blocks.
  int output() const { return output_; }
  // Readable once the whole tree is gone.
  int ending() const { return ending_; }

  // Sends `signal` to the command's process group, unless a stop was already requested. Whatever
  // is left after `grace_period` is killed.
  void stop(int signal = SIGTERM);
  // Ends the grace period now.
  void kill_trial() const;

  // The command's wait status. Throws Refusal if `program` could not be started, or if the keeper
  // was signalled by another process.
  int wait(const std::string& program);

 private:
  pid_t pid_ = 0;
  int output_ = -1;
  int ending_ = -1;
  bool is_stop_requested_ = false;
};

}  // namespace seedpin
