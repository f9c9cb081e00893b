#include "core/time_seeds.h"

#include <array>

namespace seedpin {
namespace {

// People pick their constants from below this, and a pinned clock's microseconds start there too.
constexpr uint32_t small = 1 << 16;

// A container's pids start low, and srand(42) must not change meaning in process 42.
constexpr uint32_t tiny = 1000;

bool mixes(uint32_t seed, uint32_t time, uint32_t pid) {
  for (const uint32_t term :
       {pid, pid << 8, pid << 15, pid << 16, pid + (pid << 15), pid + (pid << 16)}) {
    for (const uint32_t mixed : {time ^ term, time + term, time - term, time * term, time | term}) {
      if (seed == mixed && time > 1) return true;
    }
  }
  return false;
}

}  // namespace

bool is_made_of(uint32_t seed, const SeedIngredients& ingredients) {
  const auto& [reading, pid] = ingredients;
  if (seed == pid && seed >= tiny) return true;
  if (!reading) return false;

  const Nanos seconds = *reading / second;
  const Nanos nanos = *reading % second;
  const Nanos micros = nanos / microsecond;
  const auto low_seconds = static_cast<uint32_t>(seconds);
  if (seed == low_seconds) return true;
  // `time(NULL) + worker`, or a reading that is a moment old.
  if (seed >= small && seed - (low_seconds - 2) < 256) return true;

  const std::array times{seconds,
                         seconds - 1,
                         *reading / millisecond,
                         *reading / microsecond,
                         *reading,
                         micros,
                         nanos,
                         seconds ^ micros,
                         seconds + micros,
                         seconds * micros,
                         seconds ^ nanos,
                         seconds + nanos,
                         seconds * nanos};
  return std::ranges::any_of(times, [&](uint32_t time) {
    return (seed == time && seed >= small) ||
           (ingredients.pid && seed >= tiny && mixes(seed, time, *ingredients.pid));
  });
}

}  // namespace seedpin
