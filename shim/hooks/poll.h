// What all waits for descriptors have in common. Each `real` returns how many are ready.
#pragma once

#include <poll.h>
#include <sys/select.h>

#include <span>

#include "clock/clock.h"
#include "clock/timers.h"
#include "state/readiness.h"
#include "state/thread.h"
#include "state/wait.h"

namespace seedpin {

inline Wait begin_poll(const timespec* length, Wait::Kind kind) {
  return Wait::lasting(length, kind);
}

inline Wait begin_poll(int milliseconds, Wait::Kind kind) {
  return Wait::lasting_milliseconds(milliseconds, kind);
}

// For an event queue, such as epoll's.
inline Wait begin_queue_poll(int queue, auto timeout) {
  const bool reports_timers =
      thread.reporting_queue == queue || thread.reporting_queue == Thread::any_queue;
  if (!reports_timers) return begin_poll(timeout, Wait::Kind::event_queue);
  clock::discard_tentative_step();
  return begin_poll(timeout, Wait::Kind::uncounted);
}

inline int finish_poll(const Wait& wait, long ready, const timespec* remainder = nullptr) {
  wait.ended(ready == 0 ? ETIMEDOUT : error_of(ready), remainder);
  if (ready > 0) clock::timers::expire_descriptor_timers();
  return static_cast<int>(ready);
}

template <class Call>
int poll_descriptors(const pollfd* fds, nfds_t count, auto timeout, Call real) {
  const Wait wait = begin_poll(timeout, count == 0 ? Wait::Kind::sleep : Wait::Kind::poll);
  const int ready = finish_poll(wait, real());
  for (const pollfd& entry : std::span(fds, ready > 0 ? count : 0)) {
    if ((entry.revents & (POLLIN | POLLHUP)) != 0) readiness::receive(entry.fd);
  }
  return ready;
}

inline int receive_from_selected(int count, const fd_set* reads, int ready) {
  // Not FD_ISSET, which ends at FD_SETSIZE.
  const auto* bytes = reinterpret_cast<const unsigned char*>(reads);
  for (int fd = 0; ready > 0 && bytes != nullptr && fd < count; ++fd) {
    if ((bytes[fd / 8] >> fd % 8 & 1) != 0) readiness::receive(fd);
  }
  return ready;
}

template <class Call>
int select_descriptors(int count, const fd_set* reads, const timespec* timeout, Call real) {
  const Wait wait = begin_poll(timeout, Wait::Kind::poll);
  return receive_from_selected(count, reads, finish_poll(wait, real()));
}

template <class Call>
int select_descriptors(int count, const fd_set* reads, const timeval* timeout, Call real) {
  // select, unlike the others, accepts more than a second of microseconds.
  const timespec length =
      timeout == nullptr ? timespec{}
                         : timespec{saturating_add(timeout->tv_sec, timeout->tv_usec / 1'000'000),
                                    timeout->tv_usec % 1'000'000 * microsecond};
  // Without descriptors it is the portable way to sleep.
  const Wait::Kind kind = count == 0 ? Wait::Kind::sleep : Wait::Kind::poll;
  const Wait wait = Wait::lasting(timeout != nullptr ? &length : nullptr, kind, microsecond);
  const long ready = real();
  const bool has_remainder = os::select_leaves_remainder && timeout != nullptr;
  const timespec remainder = has_remainder ? from_timeval(*timeout) : timespec{};
  return receive_from_selected(count, reads, finish_poll(wait, ready, &remainder));
}

}  // namespace seedpin
