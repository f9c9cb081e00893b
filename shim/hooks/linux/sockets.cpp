// More ways to accept, send and receive.

#include "hooks/sockets.h"

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, accept4, int fd, sockaddr* address, socklen_t* size, int flags) {
  return finish_accept(fd, real_accept4(fd, address, size, flags));
}

SEEDPIN_HOOK(int, sendmmsg, int fd, mmsghdr* messages, unsigned count, int flags) {
  return send_messages(fd, messages, count, flags,
                       [=] { return real_sendmmsg(fd, messages, count, flags); });
}

SEEDPIN_HOOK(int, recvmmsg, int fd, mmsghdr* messages, unsigned count, int flags,
             timespec* timeout) {
  return receive_messages(fd, messages, flags,
                          [=] { return real_recvmmsg(fd, messages, count, flags, timeout); });
}

}  // namespace seedpin
