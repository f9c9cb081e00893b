// The clock's rules, against an injected real clock.

#include <doctest/doctest.h>

#include <map>
#include <memory>
#include <vector>

#include "clock/thread_clock.h"
#include "core/mailboxes.h"
#include "unit/dice.h"

using namespace seedpin;

namespace {

using clock::Timeout;

// A process whose real time passes only when the test says so. One exists at a time.
struct Simulation {
  using Thread = clock::ThreadClock<Simulation>;

  Simulation() { current = this; }
  ~Simulation() { current = nullptr; }

  static clock::ProcessClock& get_process() { return current->process; }
  static Nanos get_real_time() { return current->real; }
  static Nanos get_cpu_time() { return current->cpu; }
  static void sleep_for(Nanos length) { current->real += length; }
  static int get_task_count() { return current->task_count; }
  static Nanos get_run_origin() { return current->run_origin; }
  static void record_step(Nanos /*start*/, Nanos /*end*/, StepCause /*cause*/) {}
  static void record_lag(Nanos /*lag*/) {}
  static void record_stall() { current->has_stalled = true; }

  void compute(Nanos length) {
    real += length;
    cpu += length;
  }

  Nanos read_monotonic(Thread& thread) {
    compute(31);
    thread.record_monotonic_reading(real);
    return real;
  }

  void time_out(Thread& thread, const Timeout& timeout, Nanos lateness = 60 * microsecond) {
    const clock::PendingWait wait = thread.begin_wait(timeout);
    real = std::max(real, wait.real_deadline) + lateness;
    thread.end_wait(wait, ETIMEDOUT);
  }

  void sleep(Thread& thread, Nanos length, Nanos lateness = 60 * microsecond) {
    time_out(thread, {.value = length, .is_sleep = true}, lateness);
  }

  // The real time that a loop takes to see `length` pass, if each turn does `work`.
  template <class Work>
  Nanos loop_until(Thread& thread, Nanos length, Work work) {
    const Nanos start = real;
    for (const Nanos end = thread.read_time() + length; thread.read_time() < end;) work();
    return real - start;
  }

  static inline Simulation* current = nullptr;
  clock::ProcessClock process;
  Nanos real = 1'234'567'891'234;
  Nanos cpu = 1;
  Nanos run_origin = 0;
  int task_count = 0;
  bool has_stalled = false;
};

// Threads that sleep, wake each other and read the clock, in an order that `program` decides.
// `machine` decides only how long everything really takes.
std::vector<Nanos> run_random_program(Dice program, Dice& machine) {
  Simulation simulation;
  const auto mailboxes = std::make_unique<Mailboxes>();
  std::vector<Simulation::Thread> threads(4);
  std::vector<Nanos> owed(threads.size());
  std::map<uintptr_t, Nanos> sent;
  std::vector<Nanos> readings{0};
  Nanos total = 0;
  for (int step = 0; step < 2000; ++step) {
    const size_t index = program.word() % threads.size();
    Simulation::Thread& thread = threads[index];
    const uintptr_t object = 8 * (program.word() % 300);
    const int64_t action = program.below(10);
    simulation.compute(machine.below(200 * microsecond));
    if (action == 0) {
      const Nanos reading = thread.read_time();
      REQUIRE((reading > readings.back() && reading > owed[index]));  // Never short.
      REQUIRE(reading <= (total += tick));                            // Never long.
      readings.push_back(reading);
    } else if (action < 4) {
      const Nanos length = (100 + program.below(5000)) * tick;
      owed[index] = thread.get_time() + length;
      simulation.time_out(thread, {.value = length}, machine.below(millisecond));
      total += length;
    } else if (action < 7) {
      mailboxes->send(object, thread.get_time_to_send(), simulation.process.base.get());
      sent[object] = std::max(sent[object], thread.get_time());
    } else {
      thread.receive_time(mailboxes->receive(object));
      owed[index] = std::max(owed[index], sent[object]);
    }
  }
  return readings;
}

}  // namespace

TEST_CASE("in any interleaving, intervals are neither short nor long, on a machine of any speed") {
  Dice program;
  Dice machine;
  for (int round = 0; round < 20; ++round) {
    REQUIRE(run_random_program(program, machine) == run_random_program(program, machine));
    program.word();
  }
}

TEST_CASE("never short: a timer counts in full, however much work came before its wait") {
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    Simulation simulation;
    Simulation::Thread setter;
    Simulation::Thread other;
    Simulation::Thread& waiter = round % 2 == 0 ? setter : other;
    const Nanos length = (1 + dice.below(50)) * (round % 2 == 0 ? 37 : 100) * millisecond;
    const Nanos start = setter.read_time();
    const Nanos deadline = simulation.read_monotonic(setter) + length;
    simulation.compute(1 + dice.below(8 * millisecond));
    const Nanos remainder = deadline - simulation.read_monotonic(waiter);
    simulation.compute(dice.below(20 * microsecond));
    const bool has_layer = round % 4 < 2;
    simulation.time_out(waiter, has_layer ? Timeout{Timeout::Type::monotonic_deadline,
                                                    simulation.read_monotonic(waiter) + remainder}
                                          : Timeout{.value = remainder});
    REQUIRE(waiter.get_time() == start + length);
  }
}

TEST_CASE("never short: a timer counts in full after many other monotonic readings") {
  Simulation simulation;
  Simulation::Thread thread;
  const auto load_class = [&] {
    for (int reading = 0; reading < 40; ++reading) {
      simulation.compute(123 * microsecond);
      simulation.read_monotonic(thread);
    }
  };
  const Nanos start = thread.read_time();
  load_class();
  const Nanos deadline = simulation.read_monotonic(thread) + 100 * millisecond;
  load_class();
  simulation.time_out(thread, {.value = deadline - simulation.read_monotonic(thread)});
  CHECK(thread.get_time() == start + 100 * millisecond);
}

TEST_CASE("never short: a wait that is woken and resumed ends where it would have") {
  Dice dice;
  for (const Nanos precision : {Nanos{1}, millisecond}) {
    for (int round = 0; round < 500; ++round) {
      Simulation simulation;
      Simulation::Thread thread;
      const Nanos length = (50 + dice.below(500)) * millisecond;
      const Nanos deadline = simulation.read_monotonic(thread) + length;
      Timeout timeout{.value = length, .precision = precision};
      for (int64_t wakeup = dice.below(4); wakeup >= 0; --wakeup) {
        const clock::PendingWait wait = thread.begin_wait(timeout);
        simulation.real += millisecond + dice.below(10 * millisecond);
        thread.end_wait(wait, 0);
        timeout.value = round_up(deadline - simulation.read_monotonic(thread), precision);
      }
      simulation.time_out(thread, timeout);
      REQUIRE(thread.get_time() == length);
    }
  }
}

TEST_CASE("never short: a back-off of sleeps adds up to its timeout") {
  Dice dice;
  for (int round = 0; round < 200; ++round) {
    Simulation simulation;
    Simulation::Thread thread;
    const Nanos start = thread.read_time();
    const Nanos length = (1 + dice.below(3000)) * millisecond;
    const Nanos deadline = simulation.read_monotonic(thread) + length;
    for (Nanos left = length; left > 0; left = deadline - simulation.read_monotonic(thread)) {
      simulation.sleep(thread, std::min(left, 50 * millisecond), 1 + dice.below(5000));
    }
    REQUIRE(thread.get_time() == start + length);
  }
}

TEST_CASE("never short: a thread that polls a flag sees the wait of the thread that set it") {
  Simulation simulation;
  Simulation::Thread poller;
  Simulation::Thread setter;
  const Nanos start = poller.read_time();
  const clock::PendingWait wait = setter.begin_wait({.value = 100 * millisecond, .is_sleep = true});
  while (simulation.real < wait.real_deadline) simulation.sleep(poller, millisecond);
  setter.end_wait(wait, ETIMEDOUT);
  CHECK(poller.read_time() - start == 100 * millisecond + tick);
}

TEST_CASE("never long: a wait counts for no more than really passed since the last reading") {
  Dice dice;
  Simulation simulation;
  Simulation::Thread thread;
  for (int round = 0; round < 5000; ++round) {
    const Nanos start = thread.read_time();
    const Nanos real_start = simulation.real;
    for (int64_t count = dice.below(4); count > 0; --count) {
      simulation.compute(dice.below(5 * millisecond));
      simulation.read_monotonic(thread);
    }
    const Nanos precision = round % 2 == 0 ? millisecond : 1;
    const Nanos length = round_up(1 + dice.below(300 * millisecond), precision);
    simulation.time_out(thread, {.value = length, .precision = precision, .is_event_queue = true});
    REQUIRE(thread.get_time() - start >= length - tick);
    REQUIRE(thread.get_time() - start <= simulation.real - real_start);
  }
}

TEST_CASE("never long: a heartbeat or a runtime's own thread lengthens no interval") {
  Dice dice;
  Simulation simulation;
  Simulation::Thread main;
  Simulation::Thread heartbeat;
  Simulation::Thread background;
  background.start(0, true);
  const Timeout beat{.value = 100 * millisecond, .is_sleep = true};
  clock::PendingWait wait = heartbeat.begin_wait(beat);
  for (int round = 0; round < 500; ++round) {
    const Nanos start = main.read_time();
    for (int i = 0; i < 3; ++i) {
      simulation.sleep(main, 20 * millisecond);
      if (simulation.real < wait.real_deadline) continue;
      heartbeat.end_wait(wait, ETIMEDOUT);
      wait = heartbeat.begin_wait(beat);
    }
    REQUIRE(main.read_time() - start == 60 * millisecond + tick);
    simulation.sleep(background, dice.below(100 * millisecond));
    background.read_time();
    main.receive_time(background.get_time_to_send());
  }
}

TEST_CASE("never long: parallel sleeps do not add up, and a discarded step leaves no trace") {
  Simulation simulation;
  std::vector<Simulation::Thread> threads(50);
  for (Simulation::Thread& thread : threads) simulation.sleep(thread, second);
  threads[0].step_to(9 * second, StepCause::timer, true);
  threads[0].discard_tentative_step();
  for (Simulation::Thread& thread : threads) thread.read_time();
  CHECK(simulation.process.base.get() == second + 50 * tick);
}

TEST_CASE("always ends: a loop that works until a deadline, in any thread, whatever it prints") {
  for (const bool is_background : {false, true}) {
    for (const bool prints : {false, true}) {
      for (const Nanos work : {20 * microsecond, 5 * millisecond, 300 * millisecond}) {
        Simulation simulation;
        Simulation::Thread thread;
        thread.start(0, is_background);
        const Nanos real_length = simulation.loop_until(thread, 5 * second, [&] {
          simulation.compute(work);
          if (prints) thread.record_activity();
        });
        CHECK(real_length <= (prints ? 90 : 15) * second);
        CHECK(simulation.has_stalled == !is_background);
      }
    }
  }
}

TEST_CASE("always ends: a calibration that grows its work, while a turn is still short") {
  for (const Nanos factor : {2, 3, 10}) {
    Simulation simulation;
    Simulation::Thread thread;
    Nanos work = microsecond;
    for (Nanos measured = 0; measured < 10 * millisecond; thread.record_activity()) {
      const Nanos start = thread.read_time();
      simulation.compute(work *= factor);
      measured = thread.read_time() - start;
    }
    CHECK(work <= (factor == 2 ? 300 * millisecond : factor * second));
  }
}

TEST_CASE("exact: a test runner, or a loop that sleeps, is not taken for stalled") {
  Dice dice;
  Simulation simulation;
  Simulation::Thread runner;
  for (int test = 0; test < 100'000; ++test) {
    runner.record_test_start();
    for (int reading = 0; reading < 4; ++reading) {
      simulation.compute(dice.below(millisecond << dice.below(11)));
      runner.read_time();
    }
  }
  for (const Nanos end = simulation.real + 12 * second; simulation.real < end;) {
    simulation.compute(dice.below(millisecond << dice.below(8)));
    runner.record_activity();
    runner.read_time();
  }
  Simulation::Thread sleeper;
  simulation.loop_until(sleeper, 3600 * second, [&] {
    simulation.compute(10 * millisecond);
    simulation.sleep(sleeper, 10 * millisecond);
  });
  CHECK(!simulation.has_stalled);
}

TEST_CASE("exact: a literal wait counts as it is, after any readings of the monotonic clock") {
  Dice dice;
  Simulation simulation;
  Simulation::Thread thread;
  for (int round = 0; round < 2000; ++round) {
    const Nanos start = thread.read_time();
    simulation.read_monotonic(thread);
    simulation.compute(dice.below(5 * millisecond));
    simulation.read_monotonic(thread);
    const bool is_sleep = round % 2 == 0;
    const Nanos length = (1 + dice.below(1000)) * (is_sleep ? 997 * microsecond : millisecond);
    simulation.time_out(thread,
                        {Timeout::Type::length, length, is_sleep ? 1 : millisecond, is_sleep});
    REQUIRE(thread.get_time() - start == length);
  }
}

TEST_CASE("causal: once the run follows real time, no reading is behind it or goes back") {
  Dice dice;
  Simulation simulation;
  std::vector<Simulation::Thread> threads(3);
  const Nanos origin = simulation.real;
  simulation.compute(second);
  simulation.run_origin = origin;
  for (int round = 0; round < 5000; ++round) {
    Simulation::Thread& thread = threads[dice.word() % threads.size()];
    simulation.compute(microsecond + dice.below(millisecond));
    if (dice.below(4) == 0) simulation.sleep(thread, dice.below(millisecond));
    REQUIRE(thread.read_time() == simulation.real - origin);
  }
}

TEST_CASE("a thread that spins beside another is held to real time") {
  Simulation simulation;
  Simulation::Thread thread;
  simulation.task_count = 2;
  CHECK(std::abs(simulation.loop_until(thread, second / 10, [&] { simulation.compute(5); }) -
                 second / 10) < millisecond);
}

TEST_CASE("a date is translated once however often its wait is woken, and saturates") {
  Simulation simulation;
  Simulation::Thread thread;
  const auto get_real_deadline = [&](Nanos end) {
    return thread.begin_wait_until({Timeout::Type::wall_deadline, end}, end, 100, false)
        .real_deadline;
  };
  const Nanos first = get_real_deadline(501);
  CHECK(first == simulation.real + 401);
  simulation.compute(300);
  CHECK(get_real_deadline(501) == first);
  CHECK(get_real_deadline(forever) == forever);
  CHECK(to_nanos({INT64_MAX, 999'999'999}) == forever);
}
