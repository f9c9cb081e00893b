// POSIX message queues, and System V semaphores with a timeout.

#include "hooks/queues.h"

#include <mqueue.h>
#include <sys/sem.h>

#include "os/hook.h"

namespace seedpin {

SEEDPIN_HOOK(int, mq_send, mqd_t queue, const char* message, size_t size, unsigned priority) {
  return exchange([=] { return real_mq_send(queue, message, size, priority); });
}

SEEDPIN_HOOK(ssize_t, mq_receive, mqd_t queue, char* message, size_t size, unsigned* priority) {
  return exchange([=] { return real_mq_receive(queue, message, size, priority); });
}

SEEDPIN_HOOK(int, mq_timedsend, mqd_t queue, const char* message, size_t size, unsigned priority,
             const timespec* deadline) {
  const Wait wait = Wait::until(CLOCK_REALTIME, deadline);
  return exchange(wait, ETIMEDOUT, [&] {
    return real_mq_timedsend(queue, message, size, priority, wait.deadline());
  });
}

SEEDPIN_HOOK(ssize_t, mq_timedreceive, mqd_t queue, char* message, size_t size, unsigned* priority,
             const timespec* deadline) {
  const Wait wait = Wait::until(CLOCK_REALTIME, deadline);
  return exchange(wait, ETIMEDOUT, [&] {
    return real_mq_timedreceive(queue, message, size, priority, wait.deadline());
  });
}

SEEDPIN_HOOK(int, semtimedop, int set, sembuf* operations, size_t count, const timespec* timeout) {
  return operate_on_semaphores(operations, count, timeout,
                               [=] { return real_semtimedop(set, operations, count, timeout); });
}

}  // namespace seedpin
