// Each probe lets one kind of wait time out after 20 ms. It prints how long the wall clock says
// that took.

#include <fcntl.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>

#include <condition_variable>
#include <csignal>
#include <future>
#include <mutex>
#include <thread>

#include "probe.h"

#if defined(__x86_64__) && !defined(IS_STATIC)
extern "C" int old_timedwait(pthread_cond_t*, pthread_mutex_t*, const timespec*);
__asm__(".symver old_timedwait,pthread_cond_timedwait@GLIBC_2.2.5");
#endif

namespace {

using namespace std::chrono_literals;
using Deadline = const timespec*;

constexpr int64_t length = 20 * millisecond;
constexpr timespec duration{0, length};
constexpr timeval coarse_duration{0, length / 1000};

// `wait` gets the deadline on `clock`, and says whether it timed out.
template <class Wait>
std::function<void()> timed(Wait wait, clockid_t clock = CLOCK_REALTIME) {
  return [=] {
    const int64_t start = now();
    const timespec deadline = at((clock == CLOCK_REALTIME ? start : now(clock)) + length);
    EXPECT(wait(&deadline));
    print((now() - start + millisecond / 2) / millisecond);
  };
}

bool on_condition(clockid_t clock, Deadline deadline,
                  decltype(pthread_cond_timedwait)* wait = pthread_cond_timedwait) {
  pthread_condattr_t attributes;
  pthread_cond_t condition;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  EXPECT(pthread_condattr_init(&attributes) == 0 &&
         pthread_condattr_setclock(&attributes, clock) == 0);
  EXPECT(pthread_cond_init(&condition, &attributes) == 0 && pthread_mutex_lock(&mutex) == 0);
  return wait(&condition, &mutex, deadline) == ETIMEDOUT;
}

bool on_c11_condition(Deadline deadline) {
  mtx_t mutex;
  cnd_t condition;
  EXPECT(mtx_init(&mutex, mtx_timed) == thrd_success && cnd_init(&condition) == thrd_success &&
         mtx_lock(&mutex) == thrd_success);
  return cnd_timedwait(&condition, &mutex, deadline) == thrd_timedout;
}

bool on_noisy_condition(Deadline deadline) {
  std::mutex mutex;
  std::condition_variable changed;
  const std::jthread noise([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) changed.notify_all();
  });
  std::unique_lock lock(mutex);
  const std::chrono::system_clock::time_point end(
      std::chrono::nanoseconds(deadline->tv_sec * second + deadline->tv_nsec));
  return !changed.wait_until(lock, end, [] { return false; });
}

bool on_semaphore(Deadline deadline) {
  sem_t semaphore;
  return sem_init(&semaphore, 0, 0) == 0 && sem_timedwait(&semaphore, deadline) != 0 &&
         errno == ETIMEDOUT;
}

bool on_mutex(Deadline deadline) {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  return pthread_mutex_lock(&mutex) == 0 && pthread_mutex_timedlock(&mutex, deadline) == ETIMEDOUT;
}

bool on_rwlock(Deadline deadline) {
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  return pthread_rwlock_rdlock(&lock) == 0 &&
         pthread_rwlock_timedwrlock(&lock, deadline) == ETIMEDOUT;
}

bool on_join(Deadline deadline) {
  pthread_t sleeper{};
  EXPECT(pthread_create(
             &sleeper, nullptr, [](void* result) { return pause(), result; }, nullptr) == 0);
  return pthread_timedjoin_np(sleeper, nullptr, deadline) == ETIMEDOUT;
}

bool on_futex(int operation, Deadline time) {
  int word = 0;
  return syscall(SYS_futex, &word, operation, 0, time, nullptr, FUTEX_BITSET_MATCH_ANY) != 0 &&
         errno == ETIMEDOUT;
}

bool on_futexes(Deadline deadline) {
  constexpr long futex_waitv = 449;
  constexpr uint64_t has_32_bits = 2;
  int word = 0;
  const std::array<uint64_t, 3> waiter{0, reinterpret_cast<uintptr_t>(&word), has_32_bits};
  return syscall(futex_waitv, waiter.data(), 1, 0, deadline, CLOCK_REALTIME) < 0 &&
         errno == ETIMEDOUT;
}

bool on_queue(Deadline deadline) {
  const std::string name = "/waits" + std::to_string(getpid());
  mq_attr sizes{};
  sizes.mq_maxmsg = sizes.mq_msgsize = 1;
  const mqd_t queue = mq_open(name.c_str(), O_CREAT | O_RDONLY, 0600, &sizes);
  char message = 0;
  return mq_unlink(name.c_str()) == 0 &&
         mq_timedreceive(queue, &message, 1, nullptr, deadline) < 0 && errno == ETIMEDOUT;
}

bool on_timerfd(clockid_t clock, Deadline deadline) {
  const int fd = timerfd_create(clock, 0);
  const itimerspec setting{{}, *deadline};
  pollfd expiry{fd, POLLIN, 0};
  return timerfd_settime(dup(fd), TFD_TIMER_ABSTIME, &setting, nullptr) == 0 &&
         poll(&expiry, 1, -1) == 1;
}

const sigset_t& blocked_alarm() {
  static sigset_t set;
  EXPECT(sigaddset(&set, SIGALRM) == 0 && sigprocmask(SIG_BLOCK, &set, nullptr) == 0);
  return set;
}

bool on_posix_timer(Deadline deadline) {
  const sigset_t& alarm = blocked_alarm();
  timer_t timer{};
  const itimerspec setting{{}, *deadline};
  return timer_create(CLOCK_REALTIME, nullptr, &timer) == 0 &&
         timer_settime(timer, TIMER_ABSTIME, &setting, nullptr) == 0 &&
         sigwaitinfo(&alarm, nullptr) == SIGALRM;
}

bool on_alarm_while_computing(Deadline) {
  static volatile sig_atomic_t rang = 0;
  const itimerval once{{}, coarse_duration};
  EXPECT(signal(SIGALRM, [](int) { rang = 1; }) != SIG_ERR &&
         setitimer(ITIMER_REAL, &once, nullptr) == 0);
  while (rang == 0) {
  }
  return true;
}

bool on_interrupted_sleep(Deadline) {
  const itimerval once{{}, {0, 7000}};
  EXPECT(signal(SIGALRM, [](int) {}) != SIG_ERR && setitimer(ITIMER_REAL, &once, nullptr) == 0);
  nap(length);
  return true;
}

bool on_socket(Deadline) {
  std::array<int, 2> ends{};
  char byte = 0;
  EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  EXPECT(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &coarse_duration, sizeof coarse_duration) ==
         0);
  return recv(ends[0], &byte, 1, 0) < 0 && errno == EAGAIN;
}

bool on_select(Deadline) {
  timeval timeout = coarse_duration;
  return select(0, nullptr, nullptr, nullptr, &timeout) == 0;
}

bool on_epoll(Deadline) {
  epoll_event event{};
  return epoll_wait(epoll_create1(0), &event, 1, 20) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"nanosleep", timed([](Deadline) { return nanosleep(&duration, nullptr) == 0; })},
      {"usleep", timed([](Deadline) { return usleep(20'000) == 0; })},
      {"thrd_sleep", timed([](Deadline) { return thrd_sleep(&duration, nullptr) == 0; })},
      {"syscall_sleep",
       timed([](Deadline) { return syscall(SYS_nanosleep, &duration, nullptr) == 0; })},
      {"interrupted_sleep", timed(on_interrupted_sleep)},
      {"sleep_until", timed([](Deadline end) {
         return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, end, nullptr) == 0;
       })},
      {"poll", timed([](Deadline) { return poll(nullptr, 0, 20) == 0; })},
      {"ppoll", timed([](Deadline) { return ppoll(nullptr, 0, &duration, nullptr) == 0; })},
      {"select", timed(on_select)},
      {"epoll", timed(on_epoll)},
      {"socket", timed(on_socket)},
      {"condition", timed([](Deadline end) { return on_condition(CLOCK_REALTIME, end); })},
      {"condition_monotonic",
       timed([](Deadline end) { return on_condition(CLOCK_MONOTONIC, end); }, CLOCK_MONOTONIC)},
#if defined(__x86_64__) && !defined(IS_STATIC)
      {"condition_old",
       timed([](Deadline end) { return on_condition(CLOCK_REALTIME, end, old_timedwait); })},
#endif
      {"condition_c11", timed(on_c11_condition)},
      {"condition_noisy", timed(on_noisy_condition)},
      {"future", timed([](Deadline) {
         return std::promise<void>().get_future().wait_for(20ms) == std::future_status::timeout;
       })},
      {"semaphore", timed(on_semaphore)},
      {"mutex", timed(on_mutex)},
      {"rwlock", timed(on_rwlock)},
      {"join", timed(on_join)},
      {"futex", timed([](Deadline) { return on_futex(FUTEX_WAIT, &duration); })},
      {"futex_until",
       timed([](Deadline end) { return on_futex(FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, end); })},
      {"futex_waitv", timed(on_futexes)},
      {"queue", timed(on_queue)},
      {"sigtimedwait",
       timed([](Deadline) { return sigtimedwait(&blocked_alarm(), nullptr, &duration) < 0; })},
      {"timerfd", timed([](Deadline end) { return on_timerfd(CLOCK_REALTIME, end); })},
      {"timerfd_monotonic",
       timed([](Deadline end) { return on_timerfd(CLOCK_MONOTONIC, end); }, CLOCK_MONOTONIC)},
      {"posix_timer", timed(on_posix_timer)},
      {"alarm", timed(on_alarm_while_computing)},
  };
  return run_probe(probes, argc, argv);
}
