// One run of the command among many, and how it went.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cli/pin.h"
#include "core/run/trace_log.h"
#include "trials/output.h"

namespace seedpin {

struct Trial {
  Pin pin;
  uint64_t number = 1;
  std::string occasion{};                    // Why its date was chosen.
  std::function<void(TraceLog&)> tracing{};  // Sets up the log, if it is to have one.
  bool spools_output = false;                // Whether the result has `spool` instead of `output`.
};

inline void keep_events(TraceLog& log) { log.keeps_events = true; }

// The real time, rounded as a default epoch is.
Nanos get_real_time();
// Starts a run at the real time, as `seedpin run` does when it is given no epoch.
void set_default_epoch(Pin& pin);

struct Result {
  Trial trial;
  int wait_status = 0;
  bool has_hung = false;
  Nanos duration = 0;
  bool has_overlapped = false;  // Whether another trial ran at the same time.
  std::string
      output{};  // Both streams of a failure, redacted. The middle of a very long one is left out.
  std::shared_ptr<SpoolFile> spool{};  // Both streams, whole and not redacted.
  std::shared_ptr<const TraceLog> log{};

  bool failed() const { return wait_status != 0 || has_hung; }
  // "failed with status 1", "hung for 30 s" or "passed".
  std::string ending() const;
};

}  // namespace seedpin
