// Condition variables.

#include <pthread.h>

#include "hooks/woke.h"
#include "os/clocks.h"
#include "os/hook.h"
#include "state/wall_clock.h"

namespace seedpin {
namespace {

// The oldest version of the functions knows only the wall clock.
Wait until(const pthread_cond_t* condition, const timespec* deadline, bool is_current_version) {
  if (deadline == nullptr || !engage() || !process.settings.epoch) return Wait::unchanged(deadline);
  const std::optional<clockid_t> known =
      is_current_version ? os::clock_of(condition) : CLOCK_REALTIME;
  const Wait::Kind kind =
      wakeups::objects.ignored.contains(condition) ? Wait::Kind::uncounted : Wait::Kind::other;
  return Wait::until(known ? *known : wall_clock::guess_clock_id(*deadline), deadline, kind);
}

void share_if_asked(const void* condition, const pthread_condattr_t* attributes) {
  int sharing = PTHREAD_PROCESS_PRIVATE;
  if (attributes != nullptr) SEEDPIN_LIBC(pthread_condattr_getpshared)(attributes, &sharing);
  if (sharing == PTHREAD_PROCESS_SHARED) wakeups::share(condition);
}

}  // namespace

SEEDPIN_CONDITION_HOOK(int, pthread_cond_init,
                       (pthread_cond_t * condition, const pthread_condattr_t* attributes), {
                         share_if_asked(condition, attributes);
                         return real(condition, attributes);
                       });

SEEDPIN_CONDITION_HOOK(int, pthread_cond_signal, (pthread_cond_t * condition), {
  wakeups::signalling(condition);
  return real(condition);
});

SEEDPIN_CONDITION_HOOK(int, pthread_cond_broadcast, (pthread_cond_t * condition), {
  wakeups::signalling(condition);
  return real(condition);
});

SEEDPIN_CONDITION_HOOK(int, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t* mutex),
                       { return woke(condition, Wait::untimed(), real(condition, mutex)); });

SEEDPIN_CONDITION_HOOK(int, pthread_cond_timedwait,
                       (pthread_cond_t * condition, pthread_mutex_t* mutex,
                        const timespec* deadline),
                       {
                         const Wait wait = until(condition, deadline, is_current_version);
                         return woke(condition, wait, real(condition, mutex, wait.deadline()));
                       });

}  // namespace seedpin
