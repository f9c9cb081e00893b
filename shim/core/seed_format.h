// The differences between the seed formats. These are stored formats: docs/seeds.md.
#pragma once

#include <cstdint>

#include "core/nanos.h"

namespace seedpin {

enum class SeedFormat : uint8_t { v1 = 1, v2 = 2 };

constexpr SeedFormat current_seed_format = SeedFormat::v2;

// Whether starting a child or a test, or examining a new file, moves the pinned clock.
constexpr bool has_fixed_steps(SeedFormat format) { return format >= SeedFormat::v2; }

// Whether a test runner measures its durations in real time, and so adds no ticks.
constexpr bool has_runner_clock(SeedFormat format) { return format >= SeedFormat::v2; }

// Between the first readings of a parent's consecutive children.
constexpr Nanos child_step = millisecond;
// A test starts at the next multiple of this, which also discards the runner's own ticks.
constexpr Nanos test_step = millisecond;

// Parallel workers receive the same time from their parent, so each adds this before its first
// file. `name_hash` is the hash of that scope's name.
constexpr Nanos get_worker_step(uint64_t name_hash) {
  return static_cast<Nanos>(name_hash % 100) * millisecond;
}

}  // namespace seedpin
