// How each running process was started, so that one that fails can be replayed alone.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "core/keys.h"
#include "core/nanos.h"

namespace seedpin {

struct ProcessRecord {
  Key key;
  uint64_t seed = 0;
  Nanos start_time = 0;
  int32_t parent = 0;
  int32_t wait_status = 0;
  bool program_in_project = false;
  bool script_in_project = false;
  bool is_utility = false;  // Like grep: its status is an answer, and only a crash is a failure.
  // From this offset, `words` has the variables whose values are in the arguments.
  uint32_t variables_offset = 0;
  FixedText<64> name;
  Path words;  // The working folder, then the arguments, each ended by a NUL.

  bool in_project() const { return program_in_project || script_in_project; }
};

// The status by which a test tells Automake, Meson and others that it was skipped.
bool is_skip(int wait_status);

class ProcessLog {
 public:
  static constexpr size_t most_failures = 16;

  // The record for `pid` to fill in. Null if every one belongs to a running process.
  ProcessRecord* open(int32_t pid, bool (*is_running)(int32_t));
  void close(int32_t pid);

  // Call when `pid` has been waited for. If it failed, it is kept in place of an old failure.
  // If it succeeded, it has dealt with its own children's.
  void reaped(int32_t pid, int wait_status, bool failed);

  // `parent` has gone on with its work, so it expected the tools that it ran to fail.
  void excuse_tools_of(int32_t parent);

  // Oldest first.
  template <class Visitor>
  void for_each_failure(Visitor visit) const {
    const uint32_t count = failure_count_;
    for (uint32_t i = count < most_failures ? 0 : count - most_failures; i < count; ++i) {
      if (failure_parents_[i % most_failures] != 0) {
        visit(failed_records_[i % most_failures]);
      }
    }
  }

 private:
  static constexpr size_t most_running = 256;

  size_t take_failure_slot(int wait_status);

  ProcessRecord& record_of(const std::atomic<int32_t>& owner) {
    return records_.rbegin()[&owner - owners_.data()];
  }

  std::array<ProcessRecord, most_failures> failed_records_{};
  std::array<ProcessRecord, most_running> records_{};  // Used from the end, next to `owners_`.
  std::array<std::atomic<int32_t>, most_running> owners_{};
  std::array<std::atomic<int32_t>, most_failures> failure_parents_{};  // Zero once dealt with.
  std::atomic<uint32_t> failure_count_ = 0;
};

}  // namespace seedpin
