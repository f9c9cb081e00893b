// Mutexes and read-write locks.

#include <pthread.h>

#include "os/hook.h"
#include "state/wakeups.h"

namespace seedpin {

// NOLINTBEGIN(bugprone-macro-parentheses): `Lock` is a type.
#define SEEDPIN_LOCK_HOOK(name, Lock) \
  SEEDPIN_HOOK(int, name, Lock* lock) { return wakeups::locked(lock, real_##name(lock)); }

#define SEEDPIN_UNLOCK_HOOK(name, Lock) \
  SEEDPIN_HOOK(int, name, Lock* lock) { \
    wakeups::unlocking(lock);           \
    return real_##name(lock);           \
  }
// NOLINTEND(bugprone-macro-parentheses)

SEEDPIN_LOCK_HOOK(pthread_mutex_lock, pthread_mutex_t)
SEEDPIN_LOCK_HOOK(pthread_mutex_trylock, pthread_mutex_t)
SEEDPIN_UNLOCK_HOOK(pthread_mutex_unlock, pthread_mutex_t)

SEEDPIN_LOCK_HOOK(pthread_rwlock_rdlock, pthread_rwlock_t)
SEEDPIN_LOCK_HOOK(pthread_rwlock_wrlock, pthread_rwlock_t)
SEEDPIN_LOCK_HOOK(pthread_rwlock_tryrdlock, pthread_rwlock_t)
SEEDPIN_LOCK_HOOK(pthread_rwlock_trywrlock, pthread_rwlock_t)
SEEDPIN_UNLOCK_HOOK(pthread_rwlock_unlock, pthread_rwlock_t)

}  // namespace seedpin
