// Signals that carry a value.

#include "hooks/signals.h"

#include <csignal>

#include "os/hook.h"
#include "state/wait.h"

namespace seedpin {

SEEDPIN_HOOK(int, sigqueue, pid_t target, int signal, sigval value) {
  wakeups::send_signal(target);
  return real_sigqueue(target, signal, value);
}

SEEDPIN_HOOK(int, sigwaitinfo, const sigset_t* set, siginfo_t* info) {
  return took_signal(real_sigwaitinfo(set, info));
}

SEEDPIN_HOOK(int, sigtimedwait, const sigset_t* set, siginfo_t* info, const timespec* timeout) {
  return wait_for_signal(timeout, [=] { return real_sigtimedwait(set, info, timeout); });
}

}  // namespace seedpin
