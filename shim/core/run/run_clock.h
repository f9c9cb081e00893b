// The part of the clock that all processes of a run share.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "core/shared_time.h"

namespace seedpin {

enum class StepCause : uint8_t {
  readings,
  sleep,
  timeout,
  timer,
  child,
  test,
  file,
  poll,
  real_time,
  wakeup,  // Repeats another thread's step. Logged only for the debug log.
};

// One advance of some thread's time.
struct Step {
  Nanos start = 0;
  Nanos end = 0;
  Nanos file_clock = 0;  // The time that the kernel would have given a file at that moment.
  int32_t pid = 0;
  StepCause cause{};
};

// Keeps the latest steps. File times are derived from it, and `--clock-log` prints it.
class StepLog {
 public:
  static constexpr uint64_t capacity = 1 << 14;

  void add(const Step& step) { steps_[count_++ % capacity] = step; }

  uint64_t get_count() const { return count_; }
  uint64_t get_first_index() const { return std::max(get_count(), capacity) - capacity; }
  const Step& operator[](uint64_t index) const { return steps_[index % capacity]; }

 private:
  std::atomic<uint64_t> count_ = 0;
  std::array<Step, capacity> steps_{};
};

// The first calls of `advance`, so that a file ages by those that came after it.
class AdvanceLog {
 public:
  // False if the log is full.
  bool add(Nanos real_time, Nanos previous_offset) {
    const uint64_t index = count_++;
    if (index < entries_.size()) entries_[index] = {real_time, previous_offset};
    return index < entries_.size();
  }

  Nanos get_offset_at(Nanos real_time, Nanos current_offset) const {
    for (size_t i = 0; i < std::min<uint64_t>(count_, entries_.size()); ++i) {
      if (entries_[i].real_time > real_time) return entries_[i].previous_offset;
    }
    return current_offset;
  }

 private:
  struct Entry {
    Nanos real_time = 0;
    Nanos previous_offset = 0;
  };

  std::atomic<uint64_t> count_ = 0;
  std::array<Entry, 256> entries_{};
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is by use.
struct RunClock {
  // Fast paths read these, so they are kept off the cache lines that change.
  Nanos monotonic_start = 0;   // The monotonic clock at the timeline's zero.
  Nanos real_start = 0;        // The real wall clock at the same moment.
  Nanos file_clock_start = 0;  // No file of the run has an earlier time.
  std::atomic<Nanos> advanced = 0;
  std::atomic<bool> follows_real_time = false;
  bool has_default_epoch = false;  // The epoch is `real_start`.
  bool has_default_mode = false;
  bool logs_wakeups = false;

  alignas(64) SharedTime latest;  // For processes that arrive without a handoff.
  SharedTime max_lag;  // The most real time that was missing between two readings of a thread.
  std::atomic<uint32_t> reader_exit_count = 0;  // Processes that ended after reading the clock.
};

}  // namespace seedpin
