#include "trials/keeper.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "cli/child.h"
#include "cli/console.h"
#include "cli/format.h"
#include "cli/replay.h"
#include "os/supervision.h"
#include "os/system.h"

namespace seedpin {
namespace {

// The keeper writes the wait status after this. Before it is the command's complaint, if any.
constexpr char status_mark = ' ';
// Precedes the errno of the keeper's own failure.
constexpr char fork_failure_mark = '!';
// Replaces status_mark if the keeper was signalled to stop the trial.
constexpr char stopped_mark = '#';
constexpr int kill_request = SIGUSR1;
// For the processes that a command leaves running when it ends by itself.
constexpr Nanos leftover_grace_period = second;

void send(int fd, const std::string& text) { std::ignore = write(fd, text.data(), text.size()); }

[[noreturn]] void start_command(const PinnedRun& run, const sigset_t& mask, int output,
                                int ending) {
  setpgid(0, 0);
  const int null_device = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (null_device >= 0) dup2(null_device, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  for (const int signal : stop_signals) std::ignore = std::signal(signal, SIG_DFL);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  send(ending, run.exec());
  _exit(1);
}

// Reaps the children that have ended. Returns whether `command` was one, and sets `status` if so.
bool reap_children(pid_t command, int& status) {
  bool has_ended = false;
  int child_status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &child_status, WNOHANG)) > 0;) {
    if (pid == command) status = child_status;
    has_ended |= pid == command;
  }
  return has_ended;
}

// Returns the signal that requests a stop, or 0 once `command` has ended.
int wait_for_end_or_stop(pid_t command, int& status) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  for (const int signal : stop_signals) sigaddset(&awaited, signal);
  while (!reap_children(command, status)) {
    const int signal = os::wait_for_signal(awaited).number;
    if (signal != 0 && signal != SIGCHLD) return signal;
  }
  return 0;
}

bool is_kill_requested() {
  sigset_t pending;
  return sigpending(&pending) == 0 && sigismember(&pending, kill_request) == 1;
}

// Waits for the whole group, since a launcher may exit while its child is still cleaning up.
void stop_process_group(pid_t command, int signal, Nanos timeout, int& status) {
  if (kill(-command, signal) != 0) return;
  kill(-command, SIGCONT);
  const Nanos deadline = monotonic_now() + timeout;
  while (kill(-command, 0) == 0 && monotonic_now() < deadline && !is_kill_requested()) {
    os::nap(2 * millisecond);
    reap_children(command, status);
  }
}

void end_descendants(pid_t group) {
  kill(-group, SIGKILL);
  for (pid_t pid = 0; (pid = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (pid > 0) continue;
    if (!os::kill_children()) return;
    os::nap(200 * microsecond);
  }
}

[[noreturn]] void keep(const PinnedRun& run, const sigset_t& mask, pid_t engine, int output,
                       int ending) {
  setsid();  // Ctrl-C is for the engine alone.
  os::signal_at_parents_end(SIGTERM);
  if (getppid() != engine) _exit(1);
  os::adopt_orphans();
  run.supervise();
  const pid_t command = fork();
  if (command == 0) start_command(run, mask, output, ending);
  if (command < 0) {
    send(ending, fork_failure_mark + std::to_string(errno));
    _exit(0);
  }
  setpgid(command, command);  // A stop may be requested before the child has done this.
  int status = SIGKILL;       // The wait status of a command that outlives its grace period.
  const int signal = wait_for_end_or_stop(command, status);
  stop_process_group(command, signal != 0 ? signal : SIGTERM,
                     signal != 0 ? grace_period : leftover_grace_period, status);
  end_descendants(command);
  send(ending, (signal != 0 ? stopped_mark : status_mark) + std::to_string(status));
  _exit(0);
}

}  // namespace

Keeper::Keeper(const PinnedRun& run) {
  std::array<int, 2> output{};
  std::array<int, 2> ending{};
  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  const pid_t engine = getpid();
  sigprocmask(SIG_BLOCK, &all, &mask);
  pid_ = os::make_pipe(output) && os::make_pipe(ending) ? fork() : -1;
  if (pid_ == 0) keep(run, mask, engine, output[1], ending[1]);
  const int error = errno;
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  if (pid_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a trial");
  close(output[1]);
  close(ending[1]);
  fcntl(output_ = output[0], F_SETFL, O_NONBLOCK);
  ending_ = ending[0];
}

Keeper::~Keeper() {
  stop();
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
  close(output_);
  close(ending_);
}

void Keeper::stop(int signal) {
  is_stop_requested_ = true;
  if (pid_ != 0) kill(pid_, signal);
}

void Keeper::kill_trial() const {
  if (pid_ != 0) kill(pid_, kill_request);
}

int Keeper::wait(const std::string& program) {
  const std::string text = read_all(ending_);
  int own_status = 0;
  waitpid(std::exchange(pid_, 0), &own_status, 0);
  if (text.empty()) {
    throw Refusal(format_text("seedpin's supervisor process {}, so the trial has no result",
                              how_it_ended(own_status)));
  }
  if (text[0] == fork_failure_mark) {
    throw std::system_error(std::stoi(text.substr(1)), std::generic_category(),
                            "cannot start a trial");
  }
  if (text[0] == stopped_mark && !is_stop_requested_) {
    throw Refusal("seedpin's supervisor process received a signal, so the trial has no result");
  }
  if (text[0] != status_mark && text[0] != stopped_mark) refuse_command(program, text);
  return std::stoi(text.substr(1));
}

}  // namespace seedpin
