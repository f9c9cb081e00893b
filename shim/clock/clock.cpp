#include "clock/clock.h"

#include "clock/thread_clock.h"
#include "clock/timers.h"
#include "os/clocks.h"
#include "os/cpu.h"
#include "os/system.h"

namespace seedpin::clock {
namespace {

struct State {
  Options options;
  ProcessClock process;
  Nanos date_offset = 0;
  SharedTime imported;  // All that a background process passes on.
  std::atomic<Nanos> latest_child_time = 0;
  std::atomic<Nanos> deferred_step = 0;
  SharedTime min_reading;
  std::atomic<int> thread_count = 0;
  std::atomic<int> child_count = 0;
  uint32_t reader_exit_count = 0;
  bool is_counting = false;
  bool is_background = false;
  bool is_fork = false;
  bool can_throttle = false;
};

constinit State state;

RunClock& get_run_clock() { return state.options.run->clock; }

struct Host {
  static ProcessClock& get_process() { return state.process; }
  static Nanos get_real_time() { return os::monotonic_time(); }
  static Nanos get_cpu_time() { return os::read_kernel_clock(CLOCK_THREAD_CPUTIME_ID); }
  static void sleep_for(Nanos length) { os::nap(length); }

  // Including the caller, or zero if nothing could end its loop but the clock.
  static int get_task_count() {
    const int others = std::max(0, state.thread_count + state.child_count);
    const bool has_others = others > 0 || state.is_fork || timers::has_signal_timer();
    return state.can_throttle && has_others ? others + 1 : 0;
  }

  static Nanos get_run_origin() {
    const RunClock& run = get_run_clock();
    return run.follows_real_time.load(std::memory_order_relaxed) ? run.monotonic_start : 0;
  }

  static void record_step(Nanos start, Nanos end, StepCause cause) {
    // Following real time takes a step at each reading, and only a gap is worth an entry.
    if (!state.is_background && (cause != StepCause::real_time || end - start >= millisecond)) {
      state.options.run->steps.add({start, end, os::read_file_clock(), state.options.pid, cause});
    }
    state.options.on_step();
  }

  static void record_lag(Nanos lag) {
    if (lag >= millisecond && !state.is_background) get_run_clock().max_lag.raise(lag);
  }

  static void record_stall() {
    if (!state.is_background) state.options.on_stall();
  }
};

constinit thread_local ThreadClock<Host> thread_clock;

}  // namespace

void start_process(const Options& options) {
  state.options = options;
  state.is_counting = options.settings.epoch && options.settings.clock == ClockMode::pinned;
  state.deferred_step = options.deferred_step;
  state.can_throttle = true;
  state.reader_exit_count = get_run_clock().reader_exit_count;
  state.process.base.raise(options.start_time);
  state.imported.raise(options.start_time);
}

void start_fork(int32_t pid, Nanos deferred_step) {
  state.options.pid = pid;
  state.options.start_time = export_time();
  state.process.base.raise(get_time());
  state.deferred_step = deferred_step;
  state.latest_child_time = 0;
  state.thread_count = state.child_count = 0;
  state.is_fork = true;
  thread_clock = {};
  timers::remove_all();
}

void start_thread(Nanos time, bool is_background) { thread_clock.start(time, is_background); }
void make_process_background() { state.is_background = true; }
void add_threads(int count) { state.thread_count += count; }

Nanos add_child(bool has_step) {
  ++state.child_count;
  if (!has_step || !state.is_counting || !has_fixed_steps(state.options.settings.format) ||
      get_real_origin()) {
    return state.deferred_step;
  }
  const Nanos time = export_time();
  state.latest_child_time =
      std::max(time + state.deferred_step, state.latest_child_time.load()) + child_step;
  return state.latest_child_time - time;
}

// A search of PATH tries one directory after another, and their number must not matter.
void remove_failed_child(bool has_step) {
  --state.child_count;
  if (has_step) state.latest_child_time -= child_step;
}

Nanos get_deferred_step() { return state.deferred_step; }
void disable_throttle() { state.can_throttle = false; }

bool is_counting() { return state.is_counting; }
bool is_background() { return state.is_background || thread_clock.is_background(); }
Nanos get_start_time() { return state.options.start_time; }

Nanos read_time() {
  if (!state.is_counting) {
    thread_clock.count_fast_reading();
    return get_time();
  }
  state.options.on_step();
  if (state.deferred_step != 0 && !thread_clock.is_background()) {
    step_process_to(get_time() + state.deferred_step.exchange(0), StepCause::child);
  }
  if (state.min_reading.get() > get_base_time()) {
    step_process_to(state.min_reading.get(), StepCause::file);
  }
  if (state.child_count == 0 && state.latest_child_time != 0) state.latest_child_time = 0;
  timers::expire_signal_timers();
  const Nanos time = thread_clock.read_time();
  if (timers::has_signal_timer()) disable_fast_readings();
  return time;
}

PendingWait begin_wait(const Timeout& timeout) {
  if (timeout.type != Timeout::Type::wall_deadline) {
    timers::expire_signal_timers();
    return thread_clock.begin_wait(timeout);
  }
  return thread_clock.begin_wait_until(timeout, saturating_add(timeout.value, -to_wall_time(0)),
                                       get_time(),
                                       state.options.settings.clock == ClockMode::frozen);
}

void end_wait(const PendingWait& wait, int error) { thread_clock.end_wait(wait, error); }

Nanos send_time() {
  get_time();
  return std::max(thread_clock.get_time_to_send(), get_base_time());
}

void receive_time(Nanos time) {
  if (time <= std::max(thread_clock.get_time_to_send(), get_base_time())) {
    return;
  }
  if (get_run_clock().logs_wakeups) Host::record_step(get_time(), time, StepCause::wakeup);
  thread_clock.receive_time(time);
  state.options.on_step();
}

bool can_read_fast() { return thread_clock.can_read_fast(); }

Nanos read_time_fast() {
  thread_clock.count_fast_reading();
  SharedTime& base = state.process.base;
  return os::is_single_threaded() ? os::post_add(base.get_storage(), tick) + tick : base.add_tick();
}

void disable_fast_readings() { thread_clock.disable_fast_readings(); }

Nanos get_time() {
  if (state.is_counting) {
    timers::expire_signal_timers();
    return thread_clock.get_time();
  }
  return state.options.settings.clock == ClockMode::flow
             ? os::monotonic_time() - get_run_clock().monotonic_start
             : 0;
}

Nanos get_base_time() { return state.process.base.get(); }
bool has_time_to_send() { return thread_clock.get_time_to_send() > get_base_time(); }

Nanos export_time() {
  if (state.is_counting && state.is_background) return state.imported.get();
  return state.is_counting && thread_clock.is_background() ? send_time() : get_time();
}

void import_time(Nanos time) {
  if (state.is_background) state.imported.raise(time);
  receive_time(time);
}

Nanos to_wall_time(Nanos time) {
  return state.options.wall_at_zero + state.date_offset +
         get_run_clock().advanced.load(std::memory_order_relaxed) + time;
}

Nanos get_wall_at_zero() { return state.options.wall_at_zero; }
void set_wall_at_zero(Nanos wall_time) { state.options.wall_at_zero = wall_time; }
Nanos get_date_offset() { return state.date_offset; }
void set_date_offset(Nanos offset) { state.date_offset = offset; }

bool advance(Nanos step) {
  const Nanos target = saturating_add(get_wall_time(), step);
  if (target < 0 || target >= latest_time) return false;
  // The file clock is coarse. Once it has passed this moment, later files differ from earlier ones.
  const Nanos real_time = os::real_time(CLOCK_REALTIME);
  if (state.options.run->advances.add(real_time, get_run_clock().advanced.fetch_add(step))) {
    for (int attempt = 0; attempt < 100 && os::read_file_clock() < real_time; ++attempt) {
      os::nap(250 * microsecond);
    }
  }
  return true;
}

void step_to(Nanos time, StepCause cause) {
  if (state.is_counting) thread_clock.step_to(time, cause);
}

void step_process_to(Nanos time, StepCause cause) {
  const Nanos start = std::max(thread_clock.get_time_to_send(), get_base_time());
  if (time > start) Host::record_step(start, time, cause);
  state.process.base.raise(time);
}

void add_fixed_step(Nanos length, StepCause cause) {
  if (!has_fixed_steps(state.options.settings.format) || !state.is_counting) return;
  const Nanos time = get_time();
  if (thread_clock.get_origin() == 0) thread_clock.step_to(time + length, cause);
}

void defer_step_to(Nanos time) {
  if (has_fixed_steps(state.options.settings.format)) state.min_reading.raise(time);
  disable_fast_readings();
}

void step_tentatively_to(Nanos time) { thread_clock.step_to(time, StepCause::timer, true); }
void discard_tentative_step() { thread_clock.discard_tentative_step(); }
void confirm_tentative_step() { thread_clock.confirm_tentative_step(); }

void record_monotonic_reading(Nanos reading) { thread_clock.record_monotonic_reading(reading); }

Nanos estimate_due_time(Nanos deadline) {
  return thread_clock.estimate_wait({Timeout::Type::monotonic_deadline, deadline}).end;
}

void record_activity() { thread_clock.record_activity(); }
void record_test_start() { thread_clock.record_test_start(); }
void record_running_child() { thread_clock.record_running_child(); }

// A shell reads the clock by running a program that does.
void record_reaped_child(bool was_polling) {
  // A parent also reaps children that an earlier program in its process started.
  if (state.child_count > 0) --state.child_count;
  if (!state.is_counting) return;
  thread_clock.record_reaped_child(was_polling);
  record_activity();
  const uint32_t count = get_run_clock().reader_exit_count;
  if (std::exchange(state.reader_exit_count, count) != count) {
    thread_clock.check_pace(os::monotonic_time());
  }
}

void record_exit() {
  if (thread_clock.has_read() && !state.is_background) ++get_run_clock().reader_exit_count;
}

std::optional<Nanos> get_real_origin() {
  if (state.options.settings.clock == ClockMode::flow) return get_run_clock().monotonic_start;
  const Nanos origin = thread_clock.get_origin();
  return origin != 0 ? std::optional(origin) : std::nullopt;
}

Nanos get_last_reading_real_time() { return thread_clock.get_last_check().real; }

bool follow_real_time() {
  RunClock& run = get_run_clock();
  if (!run.has_default_epoch || !run.has_default_mode || !state.is_counting) return false;
  // Ticks and fixed steps may have put the clock ahead, and it cannot go back.
  const Nanos lead = get_time() - (os::monotonic_time() - run.monotonic_start);
  if (!run.follows_real_time.exchange(true) && lead > 0) os::nap(std::min(lead, second));
  disable_fast_readings();
  return true;
}

}  // namespace seedpin::clock
