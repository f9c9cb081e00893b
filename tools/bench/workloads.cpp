// Times one path and prints nanoseconds per call. It knows nothing about what is preloaded.

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "os/linux/syscall.h"

namespace {

// From the kernel, past every preload.
double real_nanos() {
  timespec now{};
  seedpin::os::raw(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

void require(bool condition) {
  if (!condition) std::abort();
}

// The best of several batches, each long enough to dwarf the clock's own cost.
template <class Call>
double time_calls(Call call) {
  const auto batch = [&](long calls) {
    const double start = real_nanos();
    for (long i = 0; i < calls; ++i) call();
    return real_nanos() - start;
  };
  long calls = 4;
  while (batch(calls) < 4e6) calls *= 2;
  double best = batch(calls);
  for (int i = 0; i < 7; ++i) best = std::min(best, batch(calls));
  return best / static_cast<double>(calls);
}

double read_clock(clockid_t clock) {
  timespec now{};
  return time_calls([&] { clock_gettime(clock, &now); });
}

double read_wall_clock() { return read_clock(CLOCK_REALTIME); }

double read_clock_beside_a_thread() {
  std::thread(pause).detach();
  return read_wall_clock();
}

double draw_rand() {
  return time_calls([] { static_cast<void>(rand()); });
}

// Per call, on the slowest.
template <class Workload>
double on_threads(size_t count, Workload workload) {
  std::vector<double> times(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (double& time : times) threads.emplace_back([&] { time = workload(); });
  for (std::thread& thread : threads) thread.join();
  return std::ranges::max(times);
}

double draw_bytes(size_t size) {
  std::vector<char> buffer(size);
  return time_calls(
      [&] { require(getrandom(buffer.data(), size, 0) == static_cast<ssize_t>(size)); });
}

double read_file(const char* path, size_t size) {
  std::vector<char> buffer(size);
  const int fd = open(path, O_RDONLY);
  return time_calls([&] { require(read(fd, buffer.data(), size) == static_cast<ssize_t>(size)); });
}

double write_nowhere() {
  const int fd = open("/dev/null", O_WRONLY);
  return time_calls([&] { require(write(fd, "x", 1) == 1); });
}

double use_pipe() {
  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0);
  char byte = 0;
  return time_calls(
      [&] { require(write(ends[1], &byte, 1) == 1 && read(ends[0], &byte, 1) == 1); });
}

double open_file(bool also_read) {
  std::array<char, 4096> block{};
  return time_calls([&] {
    const int fd = open("/etc/passwd", O_RDONLY);
    require((!also_read || read(fd, block.data(), block.size()) > 0) && close(fd) == 0);
  });
}

double lock_mutex() {
  std::thread([] {}).join();  // libc takes a short cut until there has been a second thread.
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  return time_calls(
      [&] { require(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0); });
}

double start_process(char* const* environment) {
  std::string program = "/bin/true";
  const std::array<char*, 2> arguments{program.data(), nullptr};
  return time_calls([&] {
    pid_t pid = 0;
    int status = 0;
    require(posix_spawn(&pid, arguments[0], nullptr, nullptr, arguments.data(), environment) == 0);
    require(waitpid(pid, &status, 0) == pid && status == 0);
  });
}

// The preload applies to the child alone, as when a shell starts the first process of a run.
double start_first_process() {
  if (const char* library = std::getenv("CHILD_PRELOAD")) setenv("LD_PRELOAD", library, 1);
  return start_process(environ);
}

double resident_kibibytes() {
  timespec now{};
  require(rand() >= 0 && getrandom(&now, sizeof now, 0) > 0 &&
          clock_gettime(CLOCK_REALTIME, &now) == 0);
  std::ifstream rollup("/proc/self/smaps_rollup");
  std::string word;
  while (rollup >> word && word != "Rss:") {
  }
  double size = 0;
  rollup >> size;
  return size;
}

}  // namespace

int main(int argc, char** argv) {
  timeval now{};
  struct stat status{};
  const std::map<std::string, std::function<double()>> workloads{
      {"clock_gettime", read_wall_clock},
      {"gettimeofday", [&] { return time_calls([&] { gettimeofday(&now, nullptr); }); }},
      {"time", [] { return time_calls([] { static_cast<void>(time(nullptr)); }); }},
      {"wall spin, not alone", read_clock_beside_a_thread},
      {"wall spin, 2 threads", [] { return on_threads(2, read_wall_clock); }},
      {"wall spin, 64 threads", [] { return on_threads(64, read_wall_clock); }},
      {"monotonic read", [] { return read_clock(CLOCK_MONOTONIC); }},
      {"rand", draw_rand},
      {"rand, 2 threads", [] { return on_threads(2, draw_rand); }},
      {"rand, 64 threads", [] { return on_threads(64, draw_rand); }},
      {"getrandom, 2 threads", [] { return on_threads(2, [] { return draw_bytes(16); }); }},
      {"getrandom, 64 threads", [] { return on_threads(64, [] { return draw_bytes(16); }); }},
      {"getrandom, 16 B", [] { return draw_bytes(16); }},
      {"getrandom, 1000 B", [] { return draw_bytes(1000); }},
      {"getrandom, 1 MiB", [] { return draw_bytes(1 << 20); }},
      {"/dev/urandom, 16 B", [] { return read_file("/dev/urandom", 16); }},
      {"/dev/urandom, 1 MiB", [] { return read_file("/dev/urandom", 1 << 20); }},
      {"read", [] { return read_file("/dev/zero", 64); }},
      {"write", write_nowhere},
      {"open, close", [] { return open_file(false); }},
      {"stat", [&] { return time_calls([&] { require(stat("/etc/passwd", &status) == 0); }); }},
      {"open, read, close", [] { return open_file(true); }},
      {"pipe write, read", use_pipe},
      {"mutex lock, unlock", lock_mutex},
      {"start, join a thread", [] { return time_calls([] { std::thread([] {}).join(); }); }},
      {"start a process", [] { return start_process(environ); }},
      {"start the first process", start_first_process},
      {"resident KiB", resident_kibibytes},
  };
  if (argc != 2 || !workloads.contains(argv[1])) return 2;
  return std::printf("%f\n", workloads.at(argv[1])()) < 0 ? 1 : 0;
}
