// <threads.h>, whose functions reach their POSIX counterparts inside libc.

#include <threads.h>

#include "hooks/sleep.h"
#include "hooks/threads.h"
#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, thrd_create, thrd_t* handle, thrd_start_t routine, void* argument) {
  return create_thread(routine, argument, [=](auto* start, void* data) {
    return real_thrd_create(handle, start, data);
  });
}

SEEDPIN_HOOK(int, thrd_join, thrd_t handle, int* result) {
  return joined(handle, Wait::untimed(), real_thrd_join(handle, result));
}

SEEDPIN_HOOK(int, thrd_sleep, const timespec* length, timespec* remainder) {
  int result = 0;
  sleep_on(CLOCK_MONOTONIC, 0, length, remainder, [&](const timespec*) {
    result = real_thrd_sleep(length, remainder);
    if (result == 0) return 0;
    return result == -1 ? EINTR : EINVAL;
  });
  return result;
}

SEEDPIN_HOOK(int, mtx_lock, mtx_t* lock) { return wakeups::locked(lock, real_mtx_lock(lock)); }

SEEDPIN_HOOK(int, mtx_trylock, mtx_t* lock) {
  return wakeups::locked(lock, real_mtx_trylock(lock));
}

SEEDPIN_HOOK(int, mtx_unlock, mtx_t* lock) {
  wakeups::unlocking(lock);
  return real_mtx_unlock(lock);
}

SEEDPIN_HOOK(int, mtx_timedlock, mtx_t* lock, const timespec* deadline) {
  const Wait wait = Wait::until(CLOCK_REALTIME, deadline);
  const int result = real_mtx_timedlock(lock, wait.deadline());
  wait.ended(result == thrd_timedout ? ETIMEDOUT : 0);
  return wakeups::locked(lock, result);
}

SEEDPIN_HOOK(int, cnd_signal, cnd_t* condition) {
  wakeups::signalling(condition);
  return real_cnd_signal(condition);
}

SEEDPIN_HOOK(int, cnd_broadcast, cnd_t* condition) {
  wakeups::signalling(condition);
  return real_cnd_broadcast(condition);
}

SEEDPIN_HOOK(int, cnd_wait, cnd_t* condition, mtx_t* mutex) {
  return woke(condition, Wait::untimed(), real_cnd_wait(condition, mutex));
}

SEEDPIN_HOOK(int, cnd_timedwait, cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  const Wait wait = Wait::until(CLOCK_REALTIME, deadline);
  const int result = real_cnd_timedwait(condition, mutex, wait.deadline());
  wait.ended(result == thrd_timedout ? ETIMEDOUT : 0);
  return wakeups::receive_on_success(condition, result);
}

}  // namespace seedpin
