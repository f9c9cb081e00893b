#include "os/supervision.h"

#include <fcntl.h>
#include <libproc.h>
#include <sys/resource.h>

#include <span>

#include "os/macos/watcher.h"

namespace seedpin::os {

bool make_pipe(std::array<int, 2>& ends) {
  return pipe(ends.data()) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

void signal_at_parents_end(int signal) {
  const pid_t own = getpid();
  at_end_of({own, getppid()}, [&](pid_t ended) { return ended != own && kill(own, signal) == 0; });
}

// Orphans go to launchd, so one that has left its process group is out of reach.
void adopt_orphans() {}

bool kill_children() {
  std::array<pid_t, 1024> children{};
  proc_listchildpids(getpid(), children.data(), sizeof children);
  bool has_killed = false;
  for (const pid_t child : children) has_killed |= child > 0 && kill(child, SIGKILL) == 0;
  return has_killed;
}

void forbid_core_dump() {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

// The kernel's name for a process is that of its executable.
void rename_process(const char* /*name*/) {}

// sigwait does not tell the sender, so the terminal is known by what it sends, and to whom.
Signal wait_for_signal(const sigset_t& set) {
  // A signal that is ignored by default would be dropped although it is blocked.
  if (sigismember(&set, SIGCHLD) == 1 && std::signal(SIGCHLD, [](int) {}) == SIG_DFL) return {};
  int number = 0;
  if (sigwait(&set, &number) != 0) return {};
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  const bool is_in_front = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
  close(terminal);
  return {number, 0, is_in_front && (number == SIGINT || number == SIGQUIT || number == SIGWINCH)};
}

}  // namespace seedpin::os
