// The memory that all processes of a run share. It starts as zeros, only touched pages cost
// anything, and nothing in it is locked, because any process may be killed at any point.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "core/run/claims.h"
#include "core/run/file_time_tables.h"
#include "core/run/notes.h"
#include "core/run/process_log.h"
#include "core/run/run_clock.h"
#include "core/run/server_set.h"
#include "core/run/tickets.h"
#include "core/settings.h"

namespace seedpin {

// Raised with every change to RunState or Handoff, so that two installs never misread each other.
constexpr uint32_t layout_version = 4;

// Where a run's state can be found: an open descriptor of the process that made it.
struct RunAddress {
  int32_t pid = 0;
  int32_t descriptor = 0;
  uint64_t inode = 0;
  friend bool operator==(const RunAddress&, const RunAddress&) = default;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is by use.
struct RunState {
  // The kernel sets this bit in `supervisor` when `seedpin run` is gone, however it went.
  static constexpr uint32_t ended = 0x40000000;
  static constexpr size_t channel_count = 8192;

  Claims<1 << 19> claims;
  FileTimeTables file_times;
  StepLog steps;
  AdvanceLog advances;
  ServerSet servers;
  Notes notes;
  std::array<SharedTime, channel_count> channels{};

  // What every process touches comes last, where it shares a page table with the libraries.
  ProcessLog processes;
  TicketQueue tickets;
  std::atomic<uint32_t> unclaimed = 0;
  // Fast paths read these, so they are kept off the cache lines that change.
  alignas(64) std::atomic<uint32_t> supervisor = 0;
  std::atomic<bool> has_file_versions = false;  // `file_times.versions` has an entry.
  std::atomic<bool> has_assigned_times = false;
  TestSettings tests;
  RunAddress trace;  // Empty unless the run is traced.
  RunClock clock;
  std::array<uint64_t, 2> address_limits{};  // The soft and hard RLIMIT_AS that the run inherited.

  bool has_address_limit() const { return address_limits[0] != UINT64_MAX; }
};

}  // namespace seedpin
