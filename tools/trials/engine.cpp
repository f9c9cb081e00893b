#include "trials/engine.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/format.h"
#include "os/supervision.h"
#include "trials/keeper.h"

namespace seedpin {
namespace {

constexpr Nanos first_time_limit = 3600 * second;
// `timeout` and npm deliver one request both directly and through the process group.
constexpr Nanos repeated_signal_window = second;

// A signal that is written to a pipe cannot slip in just before a wait.
int interruptions() {
  static std::array<int, 2> ends{};
  if (ends[1] != 0 || !os::make_pipe(ends)) return ends[0];
  struct sigaction action{};
  sigaction(SIGCHLD, &action, nullptr);
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int signal) { std::ignore = write(ends[1], &signal, sizeof signal); };
  for (const int signal : stop_signals) {
    struct sigaction old{};
    sigaction(signal, nullptr, &old);
    if (signal != SIGHUP || old.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  return ends[0];
}

}  // namespace

struct Engine::Running {
  Running(const Engine& engine, Trial given, const Fixtures& fixtures)
      : server(fixtures),
        pinned(engine.library_, given.pin, engine.replay_.command, fixtures.variables()),
        result{.trial = std::move(given)} {
    if (result.trial.tracing) {
      const std::shared_ptr<TraceLog> log = pinned.trace();
      result.trial.tracing(*log);
      result.log = log;
    }
    if (result.trial.spools_output) result.spool = std::make_shared<SpoolFile>();
    keeper = std::make_unique<Keeper>(pinned);
  }

  void add_output(Text text) { result.spool ? result.spool->append(text) : output.append(text); }

  // Returns whether there may be more right now.
  bool read_output() {
    std::array<char, 1 << 16> block;
    const ssize_t count = read(keeper->output(), block.data(), block.size());
    is_output_open = count != 0;
    if (count > 0) add_output({block.data(), static_cast<size_t>(count)});
    return count > 0;
  }

  const Fixtures& server;
  PinnedRun pinned;
  Result result;
  std::unique_ptr<Keeper> keeper;
  OutputBuffer output;
  Nanos start = monotonic_now();
  bool is_output_open = true;
  bool has_ended = false;
};

Engine::Engine(Replay replay, const EngineOptions& options)
    : replay_(std::move(replay)), options_(options), library_(library_for_runs()) {
  if (replay_.fixtures.records()) {
    throw Refusal(
        "RECORD is set, but only seedpin run records. Trials replay what it has recorded");
  }
  interruptions();
}

std::string Engine::line_for(const Trial& trial) const {
  Replay replay = replay_;
  replay.pin = trial.pin;
  return replay.line();
}

Nanos Engine::time_limit() const {
  return options_.timeout.value_or(longest_ == 0 ? first_time_limit : 10 * longest_ + 30 * second);
}

// Reads output and notes which trials have ended. Returns the signal that seedpin received, or 0.
int Engine::poll_trials(std::list<Running>& running, Nanos timeout) {
  std::vector<pollfd> watched{{interruptions(), POLLIN, 0}};
  for (const Running& trial : running) {
    watched.push_back({trial.is_output_open ? trial.keeper->output() : -1, POLLIN, 0});
    watched.push_back({trial.keeper->ending(), POLLIN, 0});
  }
  if (poll(watched.data(), watched.size(), static_cast<int>(timeout / millisecond) + 1) <= 0) {
    return 0;
  }
  const pollfd* event = &watched[1];
  for (Running& trial : running) {
    if (event++->revents != 0) trial.read_output();
    trial.has_ended = event++->revents != 0;
  }
  int signal = 0;
  return watched[0].revents != 0 && read(watched[0].fd, &signal, sizeof signal) > 0 ? signal : 0;
}

// Output is still read, since a trial that blocks on a full pipe cannot clean up.
void Engine::stop_trials(std::list<Running>& running, int signal) {
  const Nanos start = monotonic_now();
  for (const Running& trial : running) trial.keeper->stop(signal);
  for (bool has_announced = false; !running.empty();) {
    const bool is_signalled = poll_trials(running, repeated_signal_window) != 0;
    running.remove_if([](const Running& trial) { return trial.has_ended; });
    if (running.empty() || monotonic_now() - start < repeated_signal_window) continue;
    if (is_signalled) {
      for (const Running& trial : running) trial.keeper->kill_trial();
    } else if (!std::exchange(has_announced, true)) {
      say(Tone::plain,
          format_text("waiting up to {} s for the command to clean up. Interrupt again to kill it",
                      grace_period / second));
    }
  }
}

void Engine::wait_for_news(std::list<Running>& running) const {
  Nanos timeout = first_time_limit;
  for (Running& trial : running) {
    const Nanos left = time_limit() - (monotonic_now() - trial.start);
    if (left > 0) timeout = std::min(timeout, left);
    if (left <= 0 && !std::exchange(trial.result.has_hung, true)) trial.keeper->stop();
    trial.result.has_overlapped |= running.size() > 1;
  }
  if (const int signal = poll_trials(running, timeout); signal != 0) {
    stop_trials(running, signal);
    throw Interrupted{signal};
  }
}

Result Engine::finish(Running& trial) {
  const int wait_status = trial.keeper->wait(replay_.command[0]);
  // One that seedpin was not allowed to kill may write for ever.
  for (int block = 0; block < 64 && trial.read_output();) ++block;
  const Fixtures::Report served = trial.server.end_run();
  if (served.has_server_ended) {
    throw Refusal("seedpin's fixture server ended during a trial, so the trial has no result");
  }
  for (const auto& [tone, line] : served.lines) trial.add_output("seedpin: " + line + '\n');

  Result result = std::move(trial.result);
  result.wait_status = served.failed && wait_status == 0 ? os::exited_with(1) : wait_status;
  result.duration = monotonic_now() - trial.start;
  if (result.failed()) result.output = trial.output.get_text();
  trial.pinned.save_file_versions();

  idle_servers_.push_back(&trial.server);
  gaps_.add(trial.pinned.state().notes);
  // A failure may come early, and says little about how long a pass takes.
  if (!result.failed()) longest_ = std::max(longest_, result.duration);
  ++runs_;
  return result;
}

void Engine::run_all(const std::function<std::optional<Trial>()>& next,
                     const std::function<void(Result)>& done) {
  std::list<Running> running;
  while (true) {
    for (std::optional<Trial> trial; running.size() < options_.jobs && (trial = next());) {
      if (idle_servers_.empty()) idle_servers_.push_back(&servers_.emplace_back(replay_.fixtures));
      running.emplace_back(*this, std::move(*trial), *idle_servers_.back());
      idle_servers_.pop_back();
    }
    if (running.empty()) return;
    wait_for_news(running);
    running.remove_if([&](Running& trial) {
      if (trial.has_ended) done(finish(trial));
      return trial.has_ended;
    });
  }
}

Result Engine::run(const Trial& trial) {
  std::optional<Trial> only = trial;
  Result result{.trial = trial};
  run_all([&] { return std::exchange(only, std::nullopt); },
          [&](Result finished) { result = std::move(finished); });
  return result;
}

}  // namespace seedpin
