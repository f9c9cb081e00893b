// One pinned run of a command: its shared state, its environment and its exec.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "cli/pin.h"
#include "core/run/run_state.h"
#include "core/run/trace_log.h"
#include "os/preload.h"

namespace seedpin {

// The working library, by a path that can be preloaded while this process lives. Throws Refusal.
std::filesystem::path library_for_runs();

Nanos monotonic_now();

class PinnedRun {
 public:
  // `extra` is added to the command's environment. Throws Refusal.
  PinnedRun(const std::filesystem::path& library, const Pin& pin, Words command, Variables extra);

  PinnedRun(const PinnedRun&) = delete;
  PinnedRun& operator=(const PinnedRun&) = delete;

  RunState& state() const { return *state_; }

  // Has the run's processes log their events to the result, which must outlive the run.
  std::shared_ptr<TraceLog> trace() const;

  // The run ends with the calling process at the latest. A process can do this for one run.
  void supervise() const;

  // Call in a child. Returns only on failure, with a complaint for `refuse_command`.
  std::string exec() const;

  // Whatever is still running goes back to real entropy and time.
  void end() const { state_->supervisor |= RunState::ended; }

  // Call when the command has ended. See os/version_cache.h.
  void save_file_versions() const;

 private:
  bool examine_program(const std::filesystem::path& library, const Pin& pin);

  std::shared_ptr<RunState> state_;
  Path path_;
  os::Detour detour_;
  os::Approach approach_;
  Words command_;
  std::vector<char*> arguments_;
  Variables variables_;
};

// Throws the Refusal that says why `program` did not start.
[[noreturn]] void refuse_command(const std::string& program, const std::string& complaint);

}  // namespace seedpin
