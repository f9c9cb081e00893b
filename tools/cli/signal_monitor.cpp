#include "cli/signal_monitor.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/system.h"

namespace seedpin {
namespace {

// `timeout` signals its child and then the group, and a service manager each process in turn.
constexpr Nanos delivery_window = 20 * millisecond;

bool consume_signal(int number) {
  for (Nanos waited = 0; waited < delivery_window; waited += millisecond) {
    sigset_t signals;
    sigpending(&signals);
    if (sigismember(&signals, number) == 1) {
      sigemptyset(&signals);
      sigaddset(&signals, number);
      return sigwait(&signals, &number) == 0;
    }
    os::nap(millisecond);
  }
  return false;
}

// Ends when its parent does.
[[noreturn]] void answer_queries(int socket) {
  sigset_t all_signals;
  sigfillset(&all_signals);
  sigprocmask(SIG_BLOCK, &all_signals, nullptr);
  // Otherwise `pkill seedpin` would look like a signal to the group.
  os::rename_process("signal-monitor");
  for (int number = 0; read(socket, &number, sizeof number) == sizeof number;) {
    const bool has_signal = consume_signal(number);
    if (write(socket, &has_signal, sizeof has_signal) < 0) break;
  }
  os::exit_now(0);
}

}  // namespace

SignalMonitor::SignalMonitor() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return;
  pid_ = fork();
  close(ends[pid_ == 0 ? 0 : 1]);
  if (pid_ == 0) answer_queries(ends[1]);
  socket_ = ends[0];
}

SignalMonitor::~SignalMonitor() {
  if (socket_ >= 0) close(socket_);
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool SignalMonitor::was_sent_to_group(const os::Signal& signal) {
  if (pid_ <= 0) return false;
  // The monitor may have merged two instances that this process received separately.
  const bool is_repeated =
      signal.number == last_group_signal_.number && signal.sender == last_group_signal_.sender &&
      os::read_kernel_clock(CLOCK_MONOTONIC) - last_group_time_ < delivery_window;
  kill(pid_, SIGCONT);  // The group may have been stopped, and only this process continued.
  bool has_signal = false;
  if (send(socket_, &signal.number, sizeof signal.number, MSG_NOSIGNAL) < 0 ||
      read(socket_, &has_signal, sizeof has_signal) <= 0 || !has_signal) {
    return is_repeated;
  }
  last_group_signal_ = signal;
  last_group_time_ = os::read_kernel_clock(CLOCK_MONOTONIC);
  return true;
}

}  // namespace seedpin
