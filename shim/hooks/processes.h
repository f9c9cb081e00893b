// What all ways to wait for a child have in common. Each `real` takes the address for the result.
#pragma once

#include <sys/wait.h>

#include <csignal>

#include "os/platform.h"
#include "state/children.h"
#include "state/wait.h"

namespace seedpin {

template <class Call>
pid_t wait_for_child(int* status, int options, Call real) {
  int own_status = 0;
  if (status == nullptr) status = &own_status;
  const auto pid = static_cast<pid_t>(real(status));
  if (pid > 0) children::reaped(pid, *status, (options & WNOHANG) != 0);
  if (pid == 0) children::found_running();
  Wait().ended(error_of(pid));
  return pid;
}

template <class Call>
int wait_for_child_info(siginfo_t* info, int options, Call real) {
  siginfo_t own_info{};
  if (info == nullptr) info = &own_info;
  const auto result = static_cast<int>(real(info));
  if (result != 0 || info->si_pid == 0) return result;
  const bool exited = info->si_code == CLD_EXITED;
  if (!exited && info->si_code != CLD_KILLED && info->si_code != CLD_DUMPED) return result;
  if ((options & WNOWAIT) != 0) {
    children::found_ended(info->si_pid);
  } else {
    children::reaped(info->si_pid, exited ? os::exited_with(info->si_status) : info->si_status,
                     false);
  }
  return result;
}

}  // namespace seedpin
