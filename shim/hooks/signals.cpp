// Time travels with a signal, to whoever waits for one.

#include "hooks/signals.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, kill, pid_t target, int signal) {
  before_kill(target, signal);
  return real_kill(target, signal);
}

SEEDPIN_HOOK(int, killpg, pid_t group, int signal) {
  before_kill(0, signal);
  return real_killpg(group, signal);
}

SEEDPIN_HOOK(int, pthread_kill, pthread_t target, int signal) {
  before_kill(process.pid, signal);
  return real_pthread_kill(target, signal);
}

SEEDPIN_HOOK(int, pause, void) { return took_signal(real_pause()); }

SEEDPIN_HOOK(int, sigsuspend, const sigset_t* mask) { return took_signal(real_sigsuspend(mask)); }

SEEDPIN_HOOK(int, sigwait, const sigset_t* set, int* signal) {
  return took_signal(real_sigwait(set, signal));
}

}  // namespace seedpin
