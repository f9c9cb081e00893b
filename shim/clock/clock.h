// The pinned wall clock. Its timeline counts nanoseconds since the run began: one tick for each
// reading, plus each wait that has finished. The monotonic clock stays real.
//
// It keeps five rules, and Exact yields to the other four:
//
//   Never short  An interval measures at least every wait that it contains, in whichever thread or
//                process ended it.
//   Never long   A wait counts for no more than really passed since it was requested. A timer that
//                nobody waits for lengthens no interval. An estimate is capped by real time.
//   Always ends  A loop that ends natively ends. One stall rule covers every thread.
//   Exact        A program whose waits are literal, and whose threads meet through real wake-ups,
//                gets the same timestamps in every run.
//   Causal       A timestamp from a server outside the run is not in the future, if seedpin chose
//                the epoch.
//
// It is a Lamport clock. A wait moves only the time of its own thread. That time reaches another
// thread with a wake-up (`send_time`, `receive_time`), and the whole process with a reading.
// thread_clock.h has the logic, and this interface applies it to the calling thread.
#pragma once

#include <optional>

#include "clock/timeout.h"
#include "core/run/run_state.h"

namespace seedpin::clock {

struct Options {
  RunState* run = nullptr;
  Settings settings;
  Nanos start_time = 0;
  Nanos deferred_step = 0;
  Nanos wall_at_zero = 0;
  int32_t pid = 0;
  void (*on_step)() = nullptr;   // The time has moved, so output must carry it from now on.
  void (*on_stall)() = nullptr;  // A thread has begun to follow real time.
};

void start_process(const Options& options);
void start_fork(int32_t pid, Nanos deferred_step);
// A background thread belongs to a runtime. It receives time, but its own steps stay private.
void start_thread(Nanos time, bool is_background);
// The same for a whole process whose work depends on a cache, such as a compiler.
void make_process_background();
// While there are other threads or children, a thread that spins on the clock is throttled.
void add_threads(int count);
// Returns the step that the child defers to its first reading, which makes the timestamps of
// siblings differ. A child that never reads the clock, as in a build, then moves nothing.
Nanos add_child(bool has_step);
void remove_failed_child(bool has_step);
Nanos get_deferred_step();
// For a runtime that measures all its deadlines on the monotonic clock.
void disable_throttle();

// Whether readings and waits move the clock, which is so in the pinned mode.
bool is_counting();
bool is_background();
Nanos get_start_time();

// The five operations.

Nanos read_time();
PendingWait begin_wait(const Timeout& timeout);
// `error` is 0, ETIMEDOUT, EINTR or any other errno value.
void end_wait(const PendingWait& wait, int error);
// Returns the time that a wake-up carries to a thread of this process.
Nanos send_time();
void receive_time(Nanos time);

// A thread in a tight loop may skip the checks of `read_time` for a few readings.
bool can_read_fast();
Nanos read_time_fast();
void disable_fast_readings();

// The calling thread's time, without a tick.
Nanos get_time();
// Every thread of the process has at least this time.
Nanos get_base_time();
// Whether `send_time` is past the base time, so that a wake-up has something to carry.
bool has_time_to_send();
// The same as `send_time` and `receive_time`, between processes. It includes a tentative step.
Nanos export_time();
void import_time(Nanos time);

// Dates.

Nanos to_wall_time(Nanos time);
inline Nanos get_wall_time() { return to_wall_time(get_time()); }
Nanos get_wall_at_zero();
void set_wall_at_zero(Nanos wall_time);
// A small offset that each date of this process has, such as the digits below a microsecond.
Nanos get_date_offset();
void set_date_offset(Nanos offset);
// Moves the clock of the whole run. False if that would leave the years 1970 to 2255.
bool advance(Nanos step);

// Steps other than waits.

// Moves the calling thread, or all threads, to `time` unless it is already there.
void step_to(Nanos time, StepCause cause);
void step_process_to(Nanos time, StepCause cause);
// A step that the seed format prescribes.
void add_fixed_step(Nanos length, StepCause cause);
// The same, but taken only if this process reads the clock again.
void defer_step_to(Nanos time);
// A tentative step counts only if the thread reads the clock or confirms it before discarding it.
void step_tentatively_to(Nanos time);
void discard_tentative_step();
void confirm_tentative_step();

// Evidence for the estimates and for the stall rule.

void record_monotonic_reading(Nanos reading);
// The time at which a timer that is set now for this monotonic `deadline` is due.
Nanos estimate_due_time(Nanos deadline);
// The thread wrote something, or waited for another.
void record_activity();
void record_test_start();
void record_running_child();
void record_reaped_child(bool was_polling);
void record_exit();

// Real time.

// The monotonic time at the timeline's zero, if the calling thread follows real time.
std::optional<Nanos> get_real_origin();
// The monotonic time of the calling thread's last checked reading, or zero.
Nanos get_last_reading_real_time();
// Makes the whole run follow real time, if seedpin chose the epoch and the mode.
bool follow_real_time();

}  // namespace seedpin::clock
