// Each probe prints how many milliseconds the wall clock says that it took, or checks itself.

#include <poll.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "probe.h"

namespace {

void measure(const std::function<void()>& action) {
  const int64_t start = now();
  action();
  print((now() - start) / millisecond);
}

void sleep_until_deadline() {
  measure([] {
    for (const int64_t end = now() + 30 * millisecond; now() < end;) nap(10 * millisecond);
  });
}

void sleep_in_named_thread() {
  std::thread([] {
    EXPECT(pthread_setname_np(pthread_self(), "Service Thread") == 0);
    sleep_until_deadline();
  }).join();
}

void sleep_beside_heartbeat() {
  std::thread([] {
    while (true) nap(25 * millisecond);
  }).detach();
  compute_for(80 * millisecond);
  measure([] {
    for (int i = 0; i < 3; ++i) nap(10 * millisecond);
  });
}

void poll_after_work() {
  measure([] {
    for (int i = 0; i < 10; ++i) {
      now(CLOCK_MONOTONIC), compute_for(2 * millisecond), now(CLOCK_MONOTONIC);
      EXPECT(poll(nullptr, 0, 3) == 0);
    }
  });
}

// A failed attempt locks nothing, so the next unlock is still that of the lock held in the sleep.
void release_after_failed_trylock() {
  static std::mutex held;
  static std::mutex contended;
  static std::atomic<bool> is_held = false;
  contended.lock();
  measure([] {
    std::thread([] {
      held.lock(), is_held = true, nap(30 * millisecond);
      EXPECT(!contended.try_lock());
      held.unlock(), pause();
    }).detach();
    while (!is_held) std::this_thread::yield();
    held.lock();
  });
}

void look_at_ended_child() {
  measure([] {
    siginfo_t info{};
    EXPECT(waitid(P_PID, in_child([] { nap(30 * millisecond); }), &info, WEXITED | WNOWAIT) == 0);
  });
}

void spin_after_looking_at_child() {
  std::atomic<bool> is_done = false;
  const pid_t pid = in_child([] {});
  const std::jthread worker([&] { nap(300 * millisecond), is_done = true; });
  siginfo_t info{};
  EXPECT(waitid(P_PID, pid, &info, WEXITED | WNOWAIT) == 0);
  reap(pid);
  for (const int64_t end = now() + 10 * second; !is_done;) EXPECT(now() < end);
}

void calibrate() {
  for (int64_t work = 1000, measured = 0; measured < 10 * millisecond; work *= 2) {
    EXPECT(work < 10 * second);
    const int64_t start = now();
    compute_for(work);
    measured = now() - start;
    print(measured);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"deadline", sleep_until_deadline},
      {"thread_name", sleep_in_named_thread},
      {"heartbeat", sleep_beside_heartbeat},
      {"literal_polls", poll_after_work},
      {"failed_trylock", release_after_failed_trylock},
      {"ended_child", look_at_ended_child},
      {"spin", spin_after_looking_at_child},
      {"calibration", calibrate},
  };
  return run_probe(probes, argc, argv);
}
