// Tells `srand(time(NULL))`, a request for entropy, from a program's own constant seed.
#pragma once

#include <cstdint>
#include <optional>

#include "core/nanos.h"

namespace seedpin {

// What the program has asked for so far. A seed cannot be made of anything else.
struct SeedIngredients {
  std::optional<Nanos> clock_reading;
  std::optional<uint32_t> pid;
};

bool is_made_of(uint32_t seed, const SeedIngredients& ingredients);

}  // namespace seedpin
