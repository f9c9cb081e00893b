// More ways to wait for descriptors.

#include "hooks/linux/epoll.h"
#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, ppoll, pollfd* fds, nfds_t count, const timespec* timeout, const sigset_t* mask) {
  return poll_descriptors(fds, count, timeout,
                          [=] { return real_ppoll(fds, count, timeout, mask); });
}

SEEDPIN_HOOK(int, epoll_ctl, int queue, int operation, int fd, epoll_event* event) {
  return watch_descriptor(queue, operation, fd, event, real_epoll_ctl(queue, operation, fd, event));
}

SEEDPIN_HOOK(int, epoll_wait, int queue, epoll_event* events, int count, int timeout) {
  return wait_for_events(queue, events, timeout,
                         [=] { return real_epoll_wait(queue, events, count, timeout); });
}

SEEDPIN_HOOK(int, epoll_pwait, int queue, epoll_event* events, int count, int timeout,
             const sigset_t* mask) {
  return wait_for_events(queue, events, timeout,
                         [=] { return real_epoll_pwait(queue, events, count, timeout, mask); });
}

SEEDPIN_HOOK(int, epoll_pwait2, int queue, epoll_event* events, int count, const timespec* timeout,
             const sigset_t* mask) {
  return wait_for_events(queue, events, timeout,
                         [=] { return real_epoll_pwait2(queue, events, count, timeout, mask); });
}

}  // namespace seedpin
