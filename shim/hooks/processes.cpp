// Ending a process, and waiting for one.

#include "hooks/processes.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(void, _exit, int status) {
  children::before_exit();
  real__exit(status);
}

SEEDPIN_HOOK(void, _Exit, int status) {
  children::before_exit();
  real__Exit(status);
}

SEEDPIN_HOOK(pid_t, wait, int* status) {
  return wait_for_child(status, 0, [](int* out) { return real_wait(out); });
}

SEEDPIN_HOOK(pid_t, waitpid, pid_t pid, int* status, int options) {
  return wait_for_child(status, options, [=](int* out) { return real_waitpid(pid, out, options); });
}

SEEDPIN_HOOK(pid_t, wait3, int* status, int options, rusage* usage) {
  return wait_for_child(status, options, [=](int* out) { return real_wait3(out, options, usage); });
}

SEEDPIN_HOOK(pid_t, wait4, pid_t pid, int* status, int options, rusage* usage) {
  return wait_for_child(status, options,
                        [=](int* out) { return real_wait4(pid, out, options, usage); });
}

SEEDPIN_HOOK(int, waitid, idtype_t type, id_t id, siginfo_t* info, int options) {
  return wait_for_child_info(info, options,
                             [=](siginfo_t* out) { return real_waitid(type, id, out, options); });
}

}  // namespace seedpin
