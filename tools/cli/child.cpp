#include "cli/child.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <system_error>

#include "cli/signal_monitor.h"
#include "os/supervision.h"

namespace seedpin {
namespace {

// Job control keeps its defaults, so that Ctrl-Z stops seedpin together with the command.
sigset_t handled_signals() {
  sigset_t set;
  sigfillset(&set);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) sigdelset(&set, signal);
  return set;
}

// The terminal signals the whole foreground group, but a hang-up goes to the session's leader.
bool is_from_terminal_to_group(const os::Signal& signal) {
  return signal.is_from_terminal && (signal.number != SIGHUP || getsid(0) != getpid());
}

// They were meant for the child, whose status is the answer to them.
void discard_pending_signals(const sigset_t& signals) {
  sigset_t pending;
  sigpending(&pending);
  for (int number = 1; number < NSIG; ++number) {
    if (sigismember(&pending, number) != 1 || sigismember(&signals, number) != 1) continue;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    int received = 0;
    sigwait(&only, &received);
  }
}

// A command that suspends itself, as a REPL does on Ctrl-Z, expects the shell to take over.
// Without a terminal, whoever stopped it will continue it, and would not think of seedpin.
void stop_with(pid_t child, int signal) {
  if (!std::ifstream("/dev/tty")) return;
  static_cast<void>(raise(signal));
  kill(child, SIGCONT);
}

}  // namespace

std::string read_all(int fd) {
  std::string text;
  std::array<char, 512> block{};
  for (ssize_t count = 0; (count = read(fd, block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
  }
  return text;
}

Child::Child(const std::function<std::string()>& body) {
  const sigset_t handled = handled_signals();
  sigprocmask(SIG_BLOCK, &handled, &original_mask_);
  // If SIGCHLD is ignored the kernel keeps no status.
  const struct sigaction default_action{};
  sigaction(SIGCHLD, &default_action, &original_child_action_);

  std::array<int, 2> pipe_ends{};
  const pid_t parent = getpid();
  // The parent's only thread is suspended, so the child may allocate.
  // NOLINTBEGIN(clang-analyzer-unix.Vfork,bugprone-unsafe-functions)
  pid_ = os::make_pipe(pipe_ends) ? vfork() : -1;
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (pid_ == 0) {
    // SIGKILL cannot be passed on by hand.
    os::signal_at_parents_end(SIGKILL);
    if (getppid() != parent) _exit(1);
    restore_signals();
    const std::string problem = body();
    _exit(write(pipe_ends[1], problem.data(), problem.size()) == 0 ? 0 : 1);
  }
  // NOLINTEND(clang-analyzer-unix.Vfork,bugprone-unsafe-functions)
  close(pipe_ends[1]);
  complaint_ = read_all(pipe_ends[0]);
  close(pipe_ends[0]);
}

Child::~Child() { restore_signals(); }

void Child::restore_signals() const {
  sigaction(SIGCHLD, &original_child_action_, nullptr);
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it ends the child's life.
int Child::wait() {
  const sigset_t handled = handled_signals();
  int status = 0;
  std::optional<SignalMonitor> monitor;
  while (true) {
    const bool has_news = waitpid(pid_, &status, WNOHANG | WUNTRACED) != 0;
    if (has_news && !WIFSTOPPED(status)) break;
    if (!monitor) monitor.emplace();
    if (has_news) stop_with(pid_, WSTOPSIG(status));
    const os::Signal signal = os::wait_for_signal(handled);
    if (signal.number == 0 || signal.number == SIGCHLD) continue;
    const bool is_for_group =
        monitor->was_sent_to_group(signal) || is_from_terminal_to_group(signal);
    const bool is_delivered = is_for_group && getpgid(pid_) == getpgrp();
    if (!is_delivered && signal.sender != pid_) kill(pid_, signal.number);
  }
  discard_pending_signals(handled);
  return status;
}

void end_like(int wait_status) {
  if (!WIFSIGNALED(wait_status)) std::exit(WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  // The command's core dump is the one to keep.
  os::forbid_core_dump();
  const struct sigaction default_action{};
  sigaction(signal, &default_action, nullptr);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  static_cast<void>(raise(signal));
  std::exit(128 + signal);  // The first process of a container ignores its own signals.
}

}  // namespace seedpin
