// What all calls of epoll have in common.
#pragma once

#include <sys/epoll.h>

#include "hooks/poll.h"

namespace seedpin {

// Passes on the result of epoll_ctl.
inline int watch_descriptor(int queue, int operation, int fd, const epoll_event* event,
                            long result) {
  if (result == 0 && operation != EPOLL_CTL_DEL) readiness::watch(queue, event->data.u64, fd);
  return static_cast<int>(result);
}

template <class Call>
int wait_for_events(int queue, const epoll_event* events, auto timeout, Call real) {
  const Wait wait = begin_queue_poll(queue, timeout);
  const int ready = finish_poll(wait, real());
  for (const epoll_event& event : std::span(events, std::max(ready, 0))) {
    if ((event.events & (EPOLLIN | EPOLLHUP)) != 0) readiness::receive(queue, event.data.u64);
  }
  return ready;
}

}  // namespace seedpin
