// Runs trials of one command, some at a time, with their output captured.
#pragma once

#include <list>
#include <optional>

#include "cli/gaps.h"
#include "cli/replay.h"
#include "trials/trial.h"

namespace seedpin {

struct EngineOptions {
  unsigned jobs = 1;
  std::optional<Nanos> timeout;  // By default it goes by how long trials have taken.
};

// Thrown on Ctrl-C or another request to end, once the running trials have cleaned up.
struct Interrupted {
  int signal;
};

class Engine {
 public:
  // Throws Refusal.
  Engine(Replay replay, const EngineOptions& options);

  // Asks for trials until it is given none, and hands over each result as it comes.
  void run_all(const std::function<std::optional<Trial>()>& next,
               const std::function<void(Result)>& done);
  Result run(const Trial& trial);
  unsigned get_job_count() const { return options_.jobs; }
  void set_job_count(unsigned job_count) { options_.jobs = job_count; }

  const Replay& replay() const { return replay_; }
  // The line that runs the command as this trial did.
  std::string line_for(const Trial& trial) const;
  uint64_t runs() const { return runs_; }
  // Of all trials so far.
  const Gaps& gaps() const { return gaps_; }

 private:
  struct Running;

  Nanos time_limit() const;
  static int poll_trials(std::list<Running>& running, Nanos timeout);
  static void stop_trials(std::list<Running>& running, int signal);
  void wait_for_news(std::list<Running>& running) const;
  Result finish(Running& trial);

  Replay replay_;
  EngineOptions options_;
  std::filesystem::path library_;
  std::list<Fixtures> servers_;  // One for each trial that runs at once, since each has its order.
  std::vector<const Fixtures*> idle_servers_;
  Nanos longest_ = 0;
  uint64_t runs_ = 0;
  Gaps gaps_;
};

}  // namespace seedpin
