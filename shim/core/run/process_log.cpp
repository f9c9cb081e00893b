#include "core/run/process_log.h"

#include <sys/wait.h>

namespace seedpin {

bool is_skip(int wait_status) { return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == 77; }

ProcessRecord* ProcessLog::open(int32_t pid, bool (*is_running)(int32_t)) {
  // Orphans are never reaped within the run, so their records are taken back in a second pass.
  for (const bool reclaim : {false, true}) {
    for (std::atomic<int32_t>& owner : owners_) {
      int32_t seen = owner;
      const bool available = seen == 0 || (reclaim && !is_running(seen));
      if (available && owner.compare_exchange_strong(seen, pid)) return &record_of(owner);
    }
  }
  return nullptr;
}

void ProcessLog::close(int32_t pid) {
  for (std::atomic<int32_t>& owner : owners_) {
    if (owner == pid) owner = 0;
  }
}

// A runner may use any status to mean "skipped", so a series of one status never evicts the only
// failure with another.
size_t ProcessLog::take_failure_slot(int wait_status) {
  size_t index = 0;
  for (size_t attempt = 0; attempt < most_failures; ++attempt) {
    index = failure_count_++ % most_failures;
    const int status = failed_records_[index].wait_status;
    size_t same_status_count = 0;
    for (size_t i = 0; i < most_failures; ++i) {
      if (failure_parents_[i] != 0 && failed_records_[i].wait_status == status) ++same_status_count;
    }
    const bool is_redundant =
        status == wait_status || (same_status_count > 1 && !is_skip(wait_status));
    if (failure_parents_[index] == 0 || is_skip(status) || is_redundant) break;
  }
  return index;
}

void ProcessLog::reaped(int32_t pid, int wait_status, bool failed) {
  for (std::atomic<int32_t>& parent : failure_parents_) {
    if (!failed && parent == pid) parent = 0;
  }
  auto* owner = std::ranges::find_if(owners_, [=](int32_t other) { return other == pid; });
  if (owner == owners_.end()) return;
  if (failed && (WIFSIGNALED(wait_status) || !record_of(*owner).is_utility)) {
    const size_t index = take_failure_slot(wait_status);
    failed_records_[index] = record_of(*owner);
    failed_records_[index].wait_status = wait_status;
    failure_parents_[index] = record_of(*owner).parent;
  }
  *owner = 0;
}

void ProcessLog::excuse_tools_of(int32_t parent) {
  for (size_t i = 0; i < most_failures; ++i) {
    if (failure_parents_[i] == parent && !failed_records_[i].in_project()) failure_parents_[i] = 0;
  }
}

}  // namespace seedpin
