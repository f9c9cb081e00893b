// What makes shims hang, crash or repeat themselves. Each probe checks itself, and passes natively.

#include <fcntl.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>
#include <vector>

#include "probe.h"

namespace {

void clocks_agree() {
  const auto is_close = [start = now() / second](int64_t seconds) {
    return std::abs(seconds - start) < 100;
  };
  timeval coarse{};
  timespec fine{};
  EXPECT(is_close(time(nullptr)) && is_close(now(CLOCK_REALTIME_COARSE) / second) &&
         is_close(now(CLOCK_TAI) / second));
  EXPECT(gettimeofday(&coarse, nullptr) == 0 && is_close(coarse.tv_sec));
  EXPECT(timespec_get(&fine, TIME_UTC) == TIME_UTC && is_close(fine.tv_sec));
  EXPECT(syscall(SYS_gettimeofday, &coarse, nullptr) == 0 && is_close(coarse.tv_sec));
  EXPECT(syscall(SYS_clock_gettime, CLOCK_REALTIME, &fine) == 0 && is_close(fine.tv_sec));
}

void draws_in_a_signal_handler() {
  static std::vector<Bytes> draws(300'000);
  static std::atomic<size_t> count = 0;
  const auto take = [](int) {
    if (const size_t index = count++; index < draws.size()) draws[index] = draw();
    now();
  };
  const itimerval often{{0, 100}, {0, 100}};
  EXPECT(signal(SIGALRM, take) != SIG_ERR && setitimer(ITIMER_REAL, &often, nullptr) == 0);
  while (count < draws.size()) take(0);
  std::ranges::sort(draws);
  EXPECT(std::ranges::adjacent_find(draws) == draws.end());
}

void forks_while_busy() {
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) std::thread([] { draw(), now(); }).join();
  });
  for (int i = 0; i < 50; ++i) {
    const int64_t before = now();
    reap(in_child(
        [=] { std::thread([=] { EXPECT(draw() != Bytes{} && now() >= before); }).join(); }));
  }
}

void closes_everything() {
  closefrom(3);
  for (int fd = 3; fd < 1024; ++fd) close(fd);
  EXPECT(clearenv() == 0);
  const int64_t start = now();
  EXPECT(system("/bin/sleep 0.02") == 0 && now() - start >= 20 * millisecond);
}

void takes_every_descriptor() {
  const int file = open("/etc/passwd", O_RDONLY);
  for (int fd = file + 1; fd < 600; ++fd) EXPECT(dup2(file, fd) == fd);
  EXPECT(system(("test $(date +%s) -lt " + std::to_string(time(nullptr) + 100) +
                 " -a $(date +%s) -ge " + std::to_string(time(nullptr)))
                    .c_str()) == 0);
  EXPECT(lseek(file, 0, SEEK_CUR) == 0 && close(500) == 0);
}

void spins() {
  for (const time_t first = time(nullptr); time(nullptr) == first;) {
  }
}

void spins_for_a_thread() {
  std::atomic<bool> done = false;
  const std::jthread worker([&] { nap(200 * millisecond), done = true; });
  for (const int64_t end = now() + 15 * second; !done;) EXPECT(now() < end);
}

const int device = open("/dev/urandom", O_RDONLY | O_CLOEXEC);

void read_random_device() {
  char byte = 0;
  EXPECT(read(device, &byte, 1) == 1);
}

void cancel(void (*step)()) {
  const auto repeat = [](void* function) -> void* {
    while (true) reinterpret_cast<void (*)()>(function)();
  };
  pthread_t victim{};
  void* result = nullptr;
  EXPECT(pthread_create(&victim, nullptr, repeat, reinterpret_cast<void*>(step)) == 0);
  EXPECT(pthread_cancel(victim) == 0 && pthread_join(victim, &result) == 0 &&
         result == PTHREAD_CANCELED);
}

// Each wait has the same deadline on the pinned clock, and together they outlast it.
void renews_a_coarse_deadline() {
  sem_t items;
  EXPECT(sem_init(&items, 0, 0) == 0);
  const std::jthread producer([&] {
    for (int i = 0; i < 12; ++i) compute_for(200 * millisecond), sem_post(&items);
  });
  for (int i = 0; i < 12; ++i) {
    const timespec deadline{time(nullptr) + 2, 0};
    // On a machine that is slow enough the wait may time out, but never early.
    const int64_t start = now(CLOCK_MONOTONIC);
    EXPECT(sem_timedwait(&items, &deadline) == 0 || now(CLOCK_MONOTONIC) - start >= second);
  }
}

void works_until_a_deadline() {
  for (const int64_t end = now() + 100 * millisecond; now() < end;) compute_for(2 * millisecond);
}

constexpr std::array<const char*, 2> true_arguments{"true", nullptr};
char* const* const true_vector = const_cast<char* const*>(true_arguments.data());

void use_clock_and_files() {
  struct stat status{};
  const int file = open("small_stack_file", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  EXPECT(write(file, "x", 1) == 1 && close(file) == 0 && stat("small_stack_file", &status) == 0);
  EXPECT(now() > 0 && draw() != Bytes{});
}

void spawns_on_a_small_stack() {
  const auto spawn_all = [](void*) -> void* {
    use_clock_and_files();
    EXPECT(system("true") == 0 && pclose(popen("true", "r")) == 0);
    for (const char* program : {"true", "busy_static"}) {
      pid_t pid = 0;
      EXPECT(posix_spawnp(&pid, program, nullptr, nullptr, true_vector, environ) == 0);
      reap(pid);
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  EXPECT(pthread_attr_init(&attributes) == 0 &&
         pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
  EXPECT(pthread_create(&thread, &attributes, spawn_all, nullptr) == 0 &&
         pthread_join(thread, nullptr) == 0);
}

void execs_on_a_signal_stack() {
  constexpr size_t guard_size = 1 << 16;
  constexpr size_t stack_size = 8192;
  auto* memory = static_cast<char*>(mmap(nullptr, guard_size + stack_size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const stack_t stack{.ss_sp = memory + guard_size, .ss_flags = 0, .ss_size = stack_size};
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int) {
    use_clock_and_files();
    for (const char* program : {"/bin/true", "true", "busy_static"}) {
      const pid_t pid = fork();
      if (pid == 0) {
        program[0] == '/' ? execve(program, true_vector, environ) : execvp(program, true_vector);
        _exit(1);
      }
      reap(pid);
    }
  };
  EXPECT(mprotect(memory, guard_size, PROT_NONE) == 0 && sigaltstack(&stack, nullptr) == 0);
  EXPECT(sigaction(SIGUSR1, &action, nullptr) == 0 && raise(SIGUSR1) == 0);
}

[[gnu::noinline]] pid_t vfork_true(const std::vector<const char*>& environment) {
  const auto* const variables = const_cast<char* const*>(environment.data());
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions): vfork is under test.
  if (pid == 0) {
    execve("/bin/true", true_vector, variables);
    _exit(1);
  }
  return pid;
}

// A vfork child cannot free what it has mapped for a large environment.
void vforks_without_leaking() {
  std::vector<const char*> environment(2000, "NAME=value");
  environment.push_back(nullptr);
  const auto measure_after = [&](int child_count) {
    for (int i = 0; i < child_count; ++i) reap(vfork_true(environment));
    long page_count = 0;
    EXPECT(std::ifstream("/proc/self/statm") >> page_count);
    return page_count;
  };
  const long first = measure_after(2);
  EXPECT(measure_after(20) == first);
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"clocks_agree", clocks_agree},
      {"draws_in_a_signal_handler", draws_in_a_signal_handler},
      {"forks_while_busy", forks_while_busy},
      {"closes_everything", closes_everything},
      {"takes_every_descriptor", takes_every_descriptor},
      {"spins", spins},
      {"spins_for_a_thread", spins_for_a_thread},
      {"cancels_a_sleeper", [] { cancel([] { nap(1000 * second); }); }},
      {"cancels_a_draw", [] { cancel(read_random_device); }},
      {"cancels_popen",
       [] {
         cancel([] { pclose(popen("true", "r")), pthread_testcancel(); }),
             EXPECT(system("true") == 0);
       }},
      {"spawns_on_a_small_stack", spawns_on_a_small_stack},
      {"execs_on_a_signal_stack", execs_on_a_signal_stack},
      {"vforks_without_leaking", vforks_without_leaking},
      {"renews_a_coarse_deadline", renews_a_coarse_deadline},
      {"works_until_a_deadline", works_until_a_deadline},
  };
  return run_probe(probes, argc, argv);
}
