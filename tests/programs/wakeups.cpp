// In each probe another thread or process sleeps for 30 ms, wakes this one, and stays alive.
// It prints how long the wall clock says that took.

#include <netinet/in.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include "probe.h"

namespace {

using Action = std::function<void()>;

void sleep_a_while() { nap(30 * millisecond); }

void measure(const Action& action) {
  const int64_t start = now();
  action();
  print((now() - start + millisecond / 2) / millisecond);
}

void from_thread(const Action& wake, const Action& wait) {
  measure([&] {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the thread owns its closure.
    std::thread([=] { sleep_a_while(), wake(), pause(); }).detach();
    wait();
  });
  _exit(0);
}

void from_process(const Action& wake, const Action& wait) {
  pid_t pid = 0;
  measure([&] {
    pid = in_child([&] { sleep_a_while(), wake(), pause(); });
    wait();
  });
  EXPECT(kill(pid, SIGKILL) == 0);
}

void send_on(int fd) {
  const uint64_t one = 1;
  EXPECT(write(fd, &one, sizeof one) == sizeof one);
}

void receive_on(int fd) {
  uint64_t count = 0;
  EXPECT(read(fd, &count, sizeof count) == sizeof count);
}

void through(int read_end, int write_end) {
  from_process([=] { send_on(write_end); }, [=] { receive_on(read_end); });
}

void through_pair(int (*connect)(int*)) {
  std::array<int, 2> ends{};
  EXPECT(connect(ends.data()) == 0);
  through(ends[0], ends[1]);
}

// Sets the port in `address`.
int listen_on_loopback(sockaddr_in& address) {
  address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  auto* name = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT(bind(listener, name, size) == 0 && listen(listener, 1) == 0 &&
         getsockname(listener, name, &size) == 0);
  return listener;
}

int connect_to(const sockaddr_in& address) {
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  return client;
}

void through_loopback() {
  sockaddr_in address{};
  const int listener = listen_on_loopback(address);
  const int client = connect_to(address);
  through(client, accept(listener, nullptr, nullptr));
}

// The waiter reads the clock without reading the descriptor.
void through_readiness(void (*wait)(int fd)) {
  std::array<int, 2> ends{};
  EXPECT(pipe(ends.data()) == 0);
  from_process([=] { send_on(ends[1]); }, [=] { wait(ends[0]); });
}

void wait_with_poll(int fd) {
  pollfd entry{fd, POLLIN, 0};
  EXPECT(poll(&entry, 1, -1) == 1);
}

void wait_with_select(int fd) {
  fd_set reads{};
  FD_SET(fd, &reads);
  EXPECT(select(fd + 1, &reads, nullptr, nullptr, nullptr) == 1);
}

void wait_with_epoll(int fd) {
  const int queue = epoll_create1(0);
  epoll_event event{EPOLLIN, {.ptr = &event}};
  EXPECT(epoll_ctl(queue, EPOLL_CTL_ADD, fd, &event) == 0 && epoll_wait(queue, &event, 1, -1) == 1);
}

void through_end_of_file() {
  std::array<int, 2> ends{};
  EXPECT(pipe(ends.data()) == 0);
  send_on(ends[1]), receive_on(ends[0]);
  from_thread([=] { close(ends[1]); }, [=] { wait_with_poll(ends[0]); });
}

void through_connect() {
  sockaddr_in address{};
  const int listener = listen_on_loopback(address);
  from_process([=] { connect_to(address); },
               [=] { EXPECT(accept(listener, nullptr, nullptr) >= 0); });
}

void through_stdio() {
  std::array<int, 2> ends{};
  EXPECT(pipe(ends.data()) == 0);
  from_process(
      [=] {
        EXPECT(dup2(ends[1], STDOUT_FILENO) >= 0 && puts("done") >= 0 && fflush(stdout) == 0);
      },
      [=] { EXPECT(fgetc(fdopen(ends[0], "r")) == 'd'); });
}

void through_semaphore(decltype(from_thread)* from, int is_shared) {
  auto* semaphore = static_cast<sem_t*>(
      mmap(nullptr, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  EXPECT(sem_init(semaphore, is_shared, 0) == 0);
  from([=] { sem_post(semaphore); }, [=] { sem_wait(semaphore); });
}

void through_condition() {
  std::mutex mutex;
  std::condition_variable changed;
  std::unique_lock lock(mutex);
  from_thread([&] { mutex.lock(), changed.notify_one(), mutex.unlock(); },
              [&] { changed.wait(lock); });
}

void through_condition_too_late() {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> has_signalled = false;
  from_thread([&] { mutex.lock(), mutex.unlock(), changed.notify_one(), has_signalled = true; },
              [&] {
                while (!has_signalled) std::this_thread::yield();
                mutex.lock();
              });
}

void through_held_mutex() {
  static std::mutex mutex;
  static std::atomic<bool> is_held = false;
  measure([] {
    std::thread([] {
      mutex.lock(), is_held = true, sleep_a_while(), mutex.unlock(), pause();
    }).detach();
    while (!is_held) std::this_thread::yield();
    mutex.lock();
  });
}

void through_signal() {
  sigset_t set{};
  EXPECT(sigaddset(&set, SIGUSR1) == 0 && sigprocmask(SIG_BLOCK, &set, nullptr) == 0);
  from_process([] { kill(getppid(), SIGUSR1); }, [&] { sigwaitinfo(&set, nullptr); });
}

void through_crash() {
  measure(
      [] { EXPECT(waitpid(in_child([] { sleep_a_while(), raise(SIGKILL); }), nullptr, 0) > 0); });
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"join", [] { measure([] { std::thread(sleep_a_while).join(); }); }},
      {"condition", through_condition},
      {"condition_too_late", through_condition_too_late},
      {"mutex", through_held_mutex},
      {"semaphore", [] { through_semaphore(from_thread, 0); }},
      {"shared_semaphore", [] { through_semaphore(from_process, 1); }},
      {"pipe", [] { through_pair(pipe); }},
      {"socketpair",
       [] { through_pair([](int* ends) { return socketpair(AF_UNIX, SOCK_STREAM, 0, ends); }); }},
      {"tcp", through_loopback},
      {"eventfd",
       [] {
         const int fd = eventfd(0, 0);
         through(fd, fd);
       }},
      {"poll", [] { through_readiness(wait_with_poll); }},
      {"select", [] { through_readiness(wait_with_select); }},
      {"epoll", [] { through_readiness(wait_with_epoll); }},
      {"end_of_file", through_end_of_file},
      {"connect", through_connect},
      {"stdio", through_stdio},
      {"signal", through_signal},
      {"exit", [] { measure([] { reap(in_child(sleep_a_while)); }); }},
      {"crash", through_crash},
      {"system", [] { measure([] { EXPECT(system("sleep 0.01; env -i sleep 0.02") == 0); }); }},
  };
  return run_probe(probes, argc, argv);
}
