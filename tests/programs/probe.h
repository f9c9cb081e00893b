// Each program here is a set of probes, and its first argument picks one.
#pragma once

#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <string>

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)

inline void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  dprintf(STDERR_FILENO, "line %d: expected %s (errno %d)\n", line, condition, errno);
  _exit(1);
}

constexpr int64_t millisecond = 1'000'000;
constexpr int64_t second = 1'000'000'000;

inline int64_t now(clockid_t clock = CLOCK_REALTIME) {
  timespec time{};
  EXPECT(clock_gettime(clock, &time) == 0);
  return time.tv_sec * second + time.tv_nsec;
}

inline timespec at(int64_t time) { return {time / second, time % second}; }

inline void nap(int64_t length) {
  for (timespec left = at(length); nanosleep(&left, &left) != 0;) EXPECT(errno == EINTR);
}

inline void compute_for(int64_t length) {
  for (const int64_t end = now(CLOCK_THREAD_CPUTIME_ID) + length;
       now(CLOCK_THREAD_CPUTIME_ID) < end;) {
  }
}

using Bytes = std::array<unsigned char, 16>;

inline Bytes draw() {
  Bytes bytes{};
  EXPECT(getrandom(bytes.data(), bytes.size(), 0) == 16);
  return bytes;
}

// In one write, so that lines from several processes do not mix.
inline void print(const Bytes& bytes) {
  std::string line;
  for (const unsigned char byte : bytes) {
    line += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  dprintf(STDOUT_FILENO, "%s\n", line.c_str());
}

inline void print(int64_t number) {
  dprintf(STDOUT_FILENO, "%s\n", std::to_string(number).c_str());
}

inline void reap(pid_t pid) {
  int status = -1;
  EXPECT(pid > 0 && waitpid(pid, &status, 0) == pid && status == 0);
}

inline pid_t in_child(const std::function<void()>& body, pid_t (*fork_somehow)() = fork) {
  const pid_t pid = fork_somehow();
  if (pid != 0) return pid;
  body();
  _exit(0);
}

using Probes = std::map<std::string, std::function<void()>>;

// Without an argument it lists the probes.
inline int run_probe(const Probes& probes, int argc, char** argv) {
  if (argc < 2) {
    for (const auto& probe : probes) std::puts(probe.first.c_str());
    return 0;
  }
  EXPECT(probes.contains(argv[1]));
  probes.at(argv[1])();
  return 0;
}
