#include "state/time_seeds.h"

#include "clock/clock.h"
#include "core/time_seeds.h"
#include "os/clocks.h"
#include "state/entropy.h"

namespace seedpin::time_seeds {
namespace {

// The seed itself may hold a pid, so only its place among the thread's seeds can go into the key.
struct Seen {
  std::atomic<uint64_t> thread_and_seed = 0;
  std::atomic<uint64_t> place = 0;
};

SEEDPIN_TABLE constinit std::array<Seen, 64> seen;
constinit std::atomic<uint32_t> next_seen = 0;

SeedIngredients ingredients() {
  SeedIngredients known;
  if (thread.knows_pid) known.pid = process.pid;
  if (!process.pins_wall_clock) known.clock_reading = os::real_time(CLOCK_REALTIME);
  // Another thread may have done the reading.
  if (process.pins_wall_clock && clock::get_base_time() > clock::get_start_time()) {
    known.clock_reading = clock::get_wall_time();
  }
  if (thread.last_reading != 0) known.clock_reading = thread.last_reading;
  return known;
}

}  // namespace

void saw_getpid() { thread.knows_pid = true; }

std::optional<Key> replacement(uint32_t seed) {
  if (!entropy::is_seeded()) return std::nullopt;
  const uint64_t id = thread.key.low ^ seed;
  Seen* entry =
      std::ranges::find(seen, id, [](const Seen& other) { return other.thread_and_seed.load(); });
  if (entry == seen.end()) {
    if (!is_made_of(seed, ingredients())) {
      thread.knows_pid = false;  // Or a loop over constant seeds would come across the pid.
      return std::nullopt;
    }
    entry = &seen[next_seen++ % seen.size()];
    entry->place = ++thread.time_seeds;
    entry->thread_and_seed = id;
  }
  return derive(thread.key, Label::time_seed, entry->place);
}

long for_own_state(long seed) {
  const std::optional<Key> key = replacement(static_cast<uint32_t>(seed));
  return key ? static_cast<long>(entropy::drawn(key->low)) : seed;
}

}  // namespace seedpin::time_seeds
