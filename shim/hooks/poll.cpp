// Waiting for descriptors, which is how event loops sleep.

#include "hooks/poll.h"

#include <poll.h>
#include <sys/select.h>

#include "os/hook.h"
#include "os/platform.h"

namespace seedpin {

SEEDPIN_HOOK(int, poll, pollfd* fds, nfds_t count, int timeout) {
  return poll_descriptors(fds, count, timeout, [=] { return real_poll(fds, count, timeout); });
}

SEEDPIN_HOOK(int, select, int count, fd_set* reads, fd_set* writes, fd_set* errors,
             timeval* timeout) {
  return select_descriptors(count, reads, timeout,
                            [=] { return real_select(count, reads, writes, errors, timeout); });
}

SEEDPIN_HOOK(int, pselect, int count, fd_set* reads, fd_set* writes, fd_set* errors,
             const timespec* timeout, const sigset_t* mask) {
  return select_descriptors(count, reads, timeout, [=] {
    return real_pselect(count, reads, writes, errors, timeout, mask);
  });
}

}  // namespace seedpin
