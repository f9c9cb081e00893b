// Prints draws from several threads and processes.

#include <sched.h>
#include <spawn.h>
#include <sys/syscall.h>

#include <csignal>
#include <thread>
#include <vector>

#include "os/linux/syscall.h"
#include "probe.h"

namespace {

void print_draw() { print(draw()); }

void threads(bool in_reverse) {
  std::array<Bytes, 4> draws{};
  std::array<std::thread, 4> workers;
  for (int i = 0; i < 4; ++i) {
    workers[i] = std::thread([&, i] {
      nap((in_reverse ? 3 - i : i) * 10 * millisecond);
      std::thread([&] { draws[i] = draw(); }).join();
    });
  }
  for (std::thread& worker : workers) worker.join();
  for (const Bytes& bytes : draws) print(bytes);
}

void spawn_sources() {
  pid_t pid = 0;
  const std::array<const char*, 3> arguments{"sources", "getrandom", nullptr};
  EXPECT(posix_spawnp(&pid, arguments[0], nullptr, nullptr, const_cast<char**>(arguments.data()),
                      nullptr) == 0);
  reap(pid);
}

void every_kind_of_child() {
  reap(in_child(print_draw));
  reap(in_child(print_draw, _Fork));
  reap(in_child(print_draw,
                [] { return static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)); }));
  std::vector<char> stack(1 << 16);
  reap(clone([](void*) { return print_draw(), 0; }, stack.data() + stack.size(), SIGCHLD, nullptr));
  reap(in_child([] { print_draw(), execlp("sources", "sources", "getrandom", nullptr); }));
  spawn_sources();
  EXPECT(system("sources getrandom; sources getrandom") == 0);
  EXPECT(pclose(popen("sources getrandom", "w")) == 0);
}

void exec_again() {
  print_draw();
  const char* depth = getenv("DEPTH");
  if (depth != nullptr && std::string(depth).size() == 3) return;
  setenv("DEPTH", (std::string(depth != nullptr ? depth : "") + ".").c_str(), 1);
  execlp("streams", "streams", "exec_again", nullptr);
}

// With the environment that the kernel gave this process.
void exec_behind_libc(char** environment) {
  const std::array<const char*, 6> arguments{"od", "-An", "-tx8", "-N16", "/dev/urandom", nullptr};
  seedpin::os::raw(SYS_execve, "/usr/bin/od", arguments.data(), environment);
}

void scopes() {
  static std::string entry = "SEEDPIN_SCOPE=login";
  setenv("SEEDPIN_SCOPE", "login", 1);
  print_draw();
  spawn_sources();
  spawn_sources();
  setenv("SEEDPIN_SCOPE", "other", 1);
  print_draw();
  putenv(entry.data());
  print_draw();
}

void crowd() {
  for (int batch = 0; batch < 10; ++batch) {
    std::vector<std::thread> workers(1000);
    for (std::thread& worker : workers) {
      worker = std::thread([] { print_draw(), nap(20 * millisecond), now(); });
    }
    for (std::thread& worker : workers) worker.join();
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"thread", [] { std::thread(print_draw).join(); }},
      {"fork", [] { reap(in_child(print_draw)); }},
      {"spawn", spawn_sources},
      {"threads", [] { threads(false); }},
      {"threads_in_reverse", [] { threads(true); }},
      {"children", [] { every_kind_of_child(), every_kind_of_child(), print_draw(); }},
      {"exec_again", exec_again},
      {"behind_libc", [=] { exec_behind_libc(argv + argc + 1); }},
      {"rand", [] { print(rand()), print(rand()); }},
      {"rand_among_others", [] { draw(), print(rand()), draw(), lrand48(), print(rand()); }},
      {"scopes", scopes},
      {"draw_and_abort", [] { print_draw(), print(now()), abort(); }},
      {"crowd", crowd},
  };
  return run_probe(probes, argc, argv);
}
