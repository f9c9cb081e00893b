// The futex calls, which have no wrappers in libc.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <span>

#include "hooks/linux/system_call.h"
#include "state/wait.h"
#include "state/wakeups.h"

// Older headers lack these. The numbers are the same on every architecture.
#ifndef SYS_epoll_pwait2
#define SYS_epoll_pwait2 441
#endif
#ifndef SYS_futex_waitv
#define SYS_futex_waitv 449
#endif
#ifndef SYS_futex_wake
#define SYS_futex_wake 454
#define SYS_futex_wait 455  // NOLINT(modernize-macro-to-enum): libc defines it as a macro.
#endif

namespace seedpin {

inline long finish_futex_wait(const void* word, const Wait& wait, long result) {
  const int error = wait.ended(error_of(result));
  // EAGAIN is a wake-up that came first.
  if (error == 0 || error == EAGAIN) wakeups::receive(word);
  return result;
}

// The argument at `deadline_index` is an absolute time.
inline long wait_on_futex(const SystemCall& call, clockid_t clock_id, size_t deadline_index) {
  const Wait wait = Wait::until(clock_id, call[deadline_index]);
  return finish_futex_wait(call[0], wait, call.with(deadline_index, wait.deadline())());
}

inline long wait_on_futexes(const SystemCall& call) {
  struct Waiter {
    uint64_t value;
    const void* word;
    uint64_t flags;
  };
  const Wait wait = Wait::until(call[4], call[3]);
  const long result = call.with(3, wait.deadline())();
  if (const int error = wait.ended(error_of(result)); error == 0 || error == EAGAIN) {
    for (const Waiter& waiter : std::span(call.get<const Waiter*>(0), call.get<unsigned>(1))) {
      wakeups::receive(waiter.word);
    }
  }
  return result;
}

inline long call_futex(const SystemCall& call) {
  constexpr int lock_pi2 = 13;
  const int operation = call[1];
  switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
    case FUTEX_WAKE_OP:
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
    case FUTEX_UNLOCK_PI:
      wakeups::send(call[0]);
      return call();
    case FUTEX_WAIT: {
      const Wait wait = Wait::lasting(call[3]);
      return finish_futex_wait(call[0], wait, call());
    }
    case FUTEX_LOCK_PI:
      return wait_on_futex(call, CLOCK_REALTIME, 3);
    case FUTEX_WAIT_BITSET:
    case FUTEX_WAIT_REQUEUE_PI:
    case lock_pi2:
      return wait_on_futex(
          call, (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC, 3);
    default:
      return call();
  }
}

}  // namespace seedpin
