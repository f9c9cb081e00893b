// What all ways to send and wait for a signal have in common.
#pragma once

#include "state/wait.h"
#include "state/wakeups.h"

namespace seedpin {

// Passes on the result of a wait that a signal has ended.
inline int took_signal(int result) {
  wakeups::receive_signal();
  return result;
}

inline void before_kill(pid_t target, int signal) {
  if (signal != 0) wakeups::send_signal(target);
}

template <class Call>
int wait_for_signal(const timespec* timeout, Call real) {
  const Wait wait = Wait::lasting(timeout);
  const auto signal = static_cast<int>(real());
  wait.ended(error_of(signal) == EAGAIN ? ETIMEDOUT : error_of(signal));
  return signal > 0 ? took_signal(signal) : signal;
}

}  // namespace seedpin
