// What message queues and System V semaphores have in common.
#pragma once

#include <sys/sem.h>

#include "state/wait.h"
#include "state/wakeups.h"

namespace seedpin {

// These are rare enough to share one channel. Any of the calls may both wake and be woken.
template <class Call>
auto exchange(const Wait& wait, int timeout_error, Call real) {
  const size_t channel = wakeups::channel(wakeups::Medium::queue, 0);
  wakeups::send_on(channel);
  const auto result = real();
  wait.ended(error_of(result) == timeout_error ? ETIMEDOUT : error_of(result));
  if (result >= 0) wakeups::receive_on(channel);
  return result;
}

template <class Call>
auto exchange(Call real) {
  return exchange(Wait::untimed(), ETIMEDOUT, real);
}

template <class Call>
int operate_on_semaphores(const sembuf* operations, size_t count, const timespec* timeout,
                          Call real) {
  const bool may_block =
      operations != nullptr && count > 0 && (operations->sem_flg & IPC_NOWAIT) == 0;
  return static_cast<int>(exchange(Wait::lasting(may_block ? timeout : nullptr), EAGAIN, real));
}

}  // namespace seedpin
