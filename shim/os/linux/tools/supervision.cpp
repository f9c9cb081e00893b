#include "os/supervision.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

namespace seedpin::os {
namespace {

// The process's name comes before it, and may hold any character.
pid_t parent_in(const std::filesystem::path& process) {
  std::string text;
  std::getline(std::ifstream(process / "stat"), text, '\0');
  char state = 0;
  pid_t parent = 0;
  std::istringstream(text.substr(text.rfind(')') + 1)) >> state >> parent;
  return parent;
}

}  // namespace

bool make_pipe(std::array<int, 2>& ends) { return pipe2(ends.data(), O_CLOEXEC) == 0; }

void signal_at_parents_end(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

bool kill_children() {
  bool has_killed = false;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (pid > 0 && parent_in(entry) == getpid()) has_killed |= kill(pid, SIGKILL) == 0;
  }
  return has_killed;
}

void forbid_core_dump() { prctl(PR_SET_DUMPABLE, 0); }

void rename_process(const char* name) {
  prctl(PR_SET_NAME, name);
  std::ifstream arguments("/proc/self/cmdline");
  const std::streamsize size =
      arguments.ignore(std::numeric_limits<std::streamsize>::max()).gcount();
  // The arguments are contiguous, and argv[0] is the first.
  if (size > 0) std::strncpy(program_invocation_name, name, static_cast<size_t>(size) - 1);
}

Signal wait_for_signal(const sigset_t& set) {
  siginfo_t info{};
  if (sigwaitinfo(&set, &info) < 0) return {};
  return {info.si_signo, info.si_pid, info.si_code == SI_KERNEL && info.si_signo != SIGALRM};
}

}  // namespace seedpin::os
