// One thread's view of the timeline. clock.h states the rules. `Host` supplies the surroundings,
// so that tests can inject a real clock:
//
//   ProcessClock& get_process()     Nanos get_real_time()     Nanos get_cpu_time()
//   void sleep_for(Nanos)           int get_task_count()      Nanos get_run_origin()
//   void record_stall()             void record_lag(Nanos)    void record_step(start, end, cause)
#pragma once

#include <cerrno>
#include <cstdlib>

#include "clock/reading_history.h"
#include "clock/stall_detector.h"
#include "core/run/run_clock.h"

namespace seedpin::clock {

struct ProcessClock {
  SharedTime base;
  // The real time less the pinned one, at the latest checked reading of any thread.
  std::atomic<Nanos> reading_origin = 0;
  // The longest wait that has just timed out, for a thread that polls for what comes after it.
  std::atomic<Nanos> finished_end = 0;
  std::atomic<Nanos> finished_length = 0;
  std::atomic<Nanos> finished_real_end = 0;
};

template <class Host>
class ThreadClock {
 public:
  void start(Nanos time, bool is_background) {
    time_ = time;
    is_background_ = is_background;
  }

  bool is_background() const { return is_background_; }
  bool has_read() const { return reading_count_ != 0; }
  Nanos get_origin() const { return origin_; }
  const Reading& get_last_check() const { return last_check_; }

  Nanos get_time() {
    if (origin_ != 0 || Host::get_run_origin() != 0) follow_real_time();
    return get_known_time();
  }

  Nanos read_time() {
    const Nanos real = Host::get_real_time();
    if (sleep_count_ >= 2) finish_polling(real);
    check_pace(real);
    history_.start_interval();
    ++reading_count_;
    const Nanos time = get_time();
    if (is_background_) return private_time_ = time + (origin_ != 0 ? 0 : tick);
    time_ = std::max(time_, std::exchange(private_time_, 0));
    SharedTime& base = Host::get_process().base;
    base.raise(time);
    Host::get_process().reading_origin.store(real - time, std::memory_order_relaxed);
    return origin_ != 0 ? base.get() : base.add_tick();
  }

  // The caller adds the tick of a fast reading to the base itself.
  bool can_read_fast() const { return reading_count_ < fast_reading_limit_; }
  void count_fast_reading() { ++reading_count_; }
  void disable_fast_readings() { fast_reading_limit_ = 0; }

  Nanos get_time_to_send() const { return time_; }

  void receive_time(Nanos time) {
    if (time <= time_) return;
    time_ = time;
    disable_fast_readings();
  }

  void step_to(Nanos time, StepCause cause, bool is_tentative = false) {
    move(get_known_time(), time, cause, is_tentative);
  }

  void discard_tentative_step() {
    if (!is_background_) private_time_ = 0;
  }

  void confirm_tentative_step() {
    if (is_background_ || private_time_ <= time_) return;
    receive_time(cap(std::exchange(private_time_, 0), last_check_, Host::get_real_time()));
  }

  // A wait that is woken and resumed keeps its real deadline. The pinned clock has not moved
  // meanwhile, so a new one would start the wait over. `now` is the time in any clock mode.
  PendingWait begin_wait_until(const Timeout& timeout, Nanos end, Nanos now, bool is_frozen) {
    PendingWait wait{timeout, now, end, saturating_add(end, -now), Host::get_real_time()};
    wait.real_deadline = saturating_add(wait.real_start, wait.length);
    // `time(NULL) + 2` gives one deadline again and again, and means two more seconds each time.
    const bool is_renewed = std::exchange(count_at_deadline_, reading_count_) != reading_count_ &&
                            (is_frozen || timeout.value % millisecond == 0);
    if (!is_renewed && end == wall_deadline_ && real_wall_deadline_ != 0) {
      wait.real_deadline = std::min(wait.real_deadline, real_wall_deadline_);
    }
    real_wall_deadline_ = wait.real_deadline;
    wall_deadline_ = end;
    // Some libraries turn the remainder of a monotonic timer into a date.
    if (is_computed(wait) && wait.length % literal_step != 0 &&
        wait.length < max_estimated_length) {
      const Nanos due = history_.find_due_time(wait.length, timeout).value_or(0);
      if (due != 0) wait.end = std::max(end, due + now - history_.get_recent(0).time);
    }
    return wait;
  }

  PendingWait begin_wait(const Timeout& timeout) {
    PendingWait wait = estimate_wait(timeout);
    if (wait.length == last_length_) withdraw_finished_wait();
    // A wait for a child with a timeout is a back-off of sleeps. If the child ends first, it
    // counts like a blocking wait, however many sleeps that took.
    wait.is_tentative = std::exchange(has_polled_child_, false) && timeout.is_sleep &&
                        wait.length <= (private_time_ != 0 ? max_poll_interval : millisecond);
    return wait;
  }

  void end_wait(const PendingWait& wait, int error) {
    latest_reading_ = 0;
    const StepCause cause = wait.timeout.is_sleep ? StepCause::sleep : StepCause::timeout;
    if (error == ETIMEDOUT) {
      move(wait.start, wait.end, cause, wait.is_tentative);
      if (!wait.is_tentative) record_timeout(wait);
      return;
    }
    resumable_ = {wait.end, wait.length, wait.real_deadline, wait.remainder};
    if (error != EINTR || !wait.timeout.is_sleep) return;
    // Coarsely, so that the exact time of the timer or sender behind the signal usually prevails.
    const Nanos slept = round_down(Host::get_real_time() - wait.real_start, 10 * millisecond);
    move(wait.start, std::min(wait.end, wait.start + slept), cause, false);
  }

  PendingWait estimate_wait(const Timeout& timeout) {
    PendingWait wait{.timeout = timeout, .start = get_time(), .real_start = Host::get_real_time()};
    const Nanos reference = is_computed(wait) ? latest_reading_ : wait.real_start;
    const bool is_deadline = timeout.type == Timeout::Type::monotonic_deadline;
    wait.length = std::max<Nanos>(0, timeout.value - (is_deadline ? reference : 0));
    wait.real_deadline = saturating_add(reference, wait.length);
    wait.end = saturating_add(wait.start, wait.length);
    if (wait.length > max_estimated_length) return wait;

    const bool is_coarse = timeout.precision == millisecond;
    const bool is_literal = wait.length == last_length_ ||
                            wait.length % (is_coarse ? 5 * millisecond : literal_step) == 0;
    std::optional<Nanos> due;
    if (resumes(wait, is_literal && !is_coarse)) {
      due = resumable_.end;
    } else if (!is_literal && (is_computed(wait) || is_deadline)) {
      const Nanos newest = history_.get_recent(0).real;
      due = history_.find_due_time(is_deadline ? timeout.value - newest : wait.length, timeout);
      if (!due && !timeout.is_sleep && !is_coarse) due = guess_due_time(wait);
    }
    // If a wake-up has moved the clock since the timer was set, the wait itself must still show.
    if (due && *due + timeout.precision + millisecond >= wait.end) wait.end = *due;
    return wait;
  }

  void record_monotonic_reading(Nanos real) {
    latest_reading_ = real;
    history_.add({real, get_known_time()});
  }

  void record_activity() { stall_detector_.record_activity(); }
  void record_running_child() { has_polled_child_ = true; }

  void record_reaped_child(bool was_polling) {
    if (!was_polling && !is_background_) receive_time(private_time_);
    discard_tentative_step();
  }

  void record_test_start() {
    stall_detector_ = {};
    last_check_ = {};
    disable_fast_readings();
  }

  // Compares this thread's progress with real time, in both directions.
  void check_pace(Nanos real) {
    const Reading previous = std::exchange(last_check_, {real, get_known_time()});
    const auto readings = static_cast<Nanos>(reading_count_ - count_at_check_);
    count_at_check_ = reading_count_;
    if (previous.real == 0 || origin_ != 0) return;
    const Nanos real_length = real - previous.real;
    const Nanos length = last_check_.time - previous.time;
    if (StallDetector::is_lagging(real_length, length)) Host::record_lag(real_length - length);
    if (stall_detector_.is_stalled(real_length, length, Host::get_cpu_time)) {
      // From the previous reading on. Making up for all the lag would trip timeouts.
      origin_ = previous.real - previous.time;
      disable_fast_readings();
      if (!is_background_) Host::record_stall();
      return;
    }
    const Nanos ticked = std::min(length, readings * tick);
    if (last_check_.time % millisecond < ticked && !is_background_) {
      Host::record_step(last_check_.time - ticked, last_check_.time, StepCause::readings);
    }
    throttle(real_length, std::min(length, readings * tick * Host::get_task_count()));
    tight_count_ = real_length < readings * 10 * tick ? std::min(tight_count_ + 1, batch_size) : 0;
    fast_reading_limit_ =
        tight_count_ == batch_size && !is_background_ ? reading_count_ + batch_size : 0;
  }

 private:
  static constexpr uint32_t batch_size = 32;  // Of readings that skip `check_pace`.
  static constexpr Nanos max_poll_interval = 50 * millisecond;
  // An older monotonic reading was not taken to compute the timeout.
  static constexpr Nanos max_reading_age = 50 * millisecond;
  // The delay between computing a remainder and passing it, and what a spinning thread may lead by.
  static constexpr Nanos max_latency = 200 * microsecond;
  // A length that is a multiple of this was written down, not computed.
  static constexpr Nanos literal_step = 500 * microsecond;
  static constexpr Nanos max_estimated_length = 86'400 * second;

  // The latest wait that did not time out.
  struct Resumable {
    Nanos end = 0;
    Nanos length = 0;
    Nanos real_deadline = 0;
    Nanos remainder = 0;
  };

  Nanos get_known_time() const {
    return std::max({time_, private_time_, Host::get_process().base.get()});
  }

  bool is_computed(const PendingWait& wait) const {
    return wait.real_start - latest_reading_ < max_reading_age;
  }

  static Nanos cap(Nanos time, const Reading& since, Nanos real) {
    return std::min(time, round_down(since.time + real - since.real, tick));
  }

  void move(Nanos start, Nanos end, StepCause cause, bool is_tentative) {
    Nanos& time = is_tentative || is_background_ ? private_time_ : time_;
    if (end <= time) return;
    time = cause == StepCause::real_time ? end : round_up(end, tick);
    disable_fast_readings();
    if (!is_background_ && time > start) Host::record_step(start, time, cause);
  }

  // A thread that is ahead of real time stays ahead, since the clock must not stop.
  void follow_real_time() {
    const Nanos real = Host::get_real_time();
    const Nanos time = get_known_time();
    for (const Nanos origin : {Host::get_run_origin(), real - time}) {
      if (origin != 0 && (origin_ == 0 || origin < origin_)) origin_ = origin;
    }
    move(time, real - origin_, StepCause::real_time, false);
  }

  // A reading takes nanoseconds and counts as a microsecond, so a spinning thread would use up its
  // deadline before the task that it waits for had a chance.
  void throttle(Nanos real_length, Nanos ticked) {
    lead_ = std::max(-max_latency, lead_ + ticked - real_length);
    if (lead_ > max_latency) Host::sleep_for(lead_);
  }

  // Takes the roundest length that fits into the real time since the last reading, if the history
  // cannot hold the timer's start: a worker that never reads the clock waits for the timers of
  // other threads, and a burst of monotonic readings, as when a JVM loads a class, displaces it.
  std::optional<Nanos> guess_due_time(const PendingWait& wait) const {
    for (const Nanos step : {100 * millisecond, 10 * millisecond, millisecond}) {
      const Nanos length = round_up(wait.length, step);
      if (has_read() && !history_.has_dropped(wait.real_deadline - length)) continue;
      if (length - wait.length <= std::min(wait.length / 2, 40 * millisecond) &&
          wait.start + length <= wait.real_deadline - Host::get_process().reading_origin + tick) {
        return wait.start + length;
      }
    }
    return std::nullopt;
  }

  bool resumes(const PendingWait& wait, bool is_literal) const {
    const Nanos distance = std::abs(wait.real_deadline - resumable_.real_deadline);
    return distance == 0 || (wait.length != 0 && wait.length == resumable_.remainder) ||
           (!is_literal && wait.length < resumable_.length &&
            distance <= wait.timeout.precision + max_latency);
  }

  void record_timeout(const PendingWait& wait) {
    const Nanos real = Host::get_real_time();
    const bool is_repeat =
        wait.timeout.is_sleep && wait.length == last_length_ && wait.length <= max_poll_interval;
    sleep_count_ = is_repeat ? sleep_count_ + 1 : 0;
    if (!is_repeat || wait.real_start - last_real_end_ > wait.length) poll_start_ = last_check_;
    previous_real_start_ = std::exchange(last_real_start_, wait.real_start);
    last_real_end_ = real;
    last_length_ = wait.length;
    // The next deadline of a periodic loop is computed from this one.
    if (wait.timeout.type == Timeout::Type::monotonic_deadline) {
      latest_reading_ = wait.real_deadline;
    }

    ProcessClock& process = Host::get_process();
    if (is_background_ || (wait.length < process.finished_length &&
                           real - process.finished_real_end < 2 * max_poll_interval)) {
      return;
    }
    process.finished_end = time_;
    process.finished_length = wait.length;
    process.finished_real_end = real;
  }

  // A thread that repeats its wait is a heartbeat, which nobody polls for.
  void withdraw_finished_wait() const {
    ProcessClock& process = Host::get_process();
    if (process.finished_real_end == last_real_end_) process.finished_length = 0;
  }

  // A thread that polls a flag oversleeps a little each time, so its sleeps add up to less than the
  // one long wait of the thread that set the flag. No wake-up carries that time, so it is taken.
  void finish_polling(Nanos real) {
    const ProcessClock& process = Host::get_process();
    if (process.finished_length > 2 * last_length_ &&
        process.finished_real_end >= previous_real_start_ &&
        real - last_real_end_ < max_poll_interval) {
      step_to(cap(process.finished_end, poll_start_, real), StepCause::poll);
    }
  }

  uint64_t reading_count_ = 0;
  uint64_t fast_reading_limit_ = 0;
  Nanos time_ = 0;
  Nanos private_time_ = 0;  // Tentative steps, and all steps of a background thread.
  Nanos origin_ = 0;        // Unless zero, the time is at least the real time less this.
  bool is_background_ = false;
  bool has_polled_child_ = false;
  uint32_t tight_count_ = 0;

  ReadingHistory history_;
  Nanos latest_reading_ = 0;  // Of the monotonic clock, or zero once a wait has ended.
  Resumable resumable_;
  Nanos wall_deadline_ = 0;  // The latest one, and its monotonic time.
  Nanos real_wall_deadline_ = 0;
  uint64_t count_at_deadline_ = 0;

  StallDetector stall_detector_;
  Reading last_check_;
  uint64_t count_at_check_ = 0;
  Nanos lead_ = 0;

  // The latest waits that timed out.
  uint32_t sleep_count_ = 0;
  Nanos last_length_ = 0;
  Nanos last_real_start_ = 0;
  Nanos last_real_end_ = 0;
  Nanos previous_real_start_ = 0;
  Reading poll_start_;
};

}  // namespace seedpin::clock
