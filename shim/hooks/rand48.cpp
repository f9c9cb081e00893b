// The drand48 family. The functions that take their state from the caller need no hook.

#include <cstdlib>

#include "os/hook.h"
#include "state/entropy.h"
#include "state/own_seeds.h"
#include "state/time_seeds.h"

namespace seedpin {
namespace {

bool is_rand48_seeded() {
  return !own_seeds::rand48.load(std::memory_order_relaxed) && entropy::is_seeded();
}

uint64_t draw(unsigned bits) { return entropy::next_word(thread.rand48, bits); }

std::optional<Key> replacement(long seed) {
  return time_seeds::replacement(static_cast<uint32_t>(seed));
}

}  // namespace

SEEDPIN_HOOK(double, drand48, void) {
  return is_rand48_seeded() ? static_cast<double>(draw(48)) * 0x1p-48 : real_drand48();
}

SEEDPIN_HOOK(long, lrand48, void) {
  return is_rand48_seeded() ? static_cast<long>(draw(31)) : real_lrand48();
}

SEEDPIN_HOOK(long, mrand48, void) {
  return is_rand48_seeded() ? static_cast<int32_t>(draw(32)) : real_mrand48();
}

SEEDPIN_HOOK(void, srand48, long seed) {
  const std::optional<Key> key = replacement(seed);
  if (key) thread.rand48 = {derive(*key, Label::rand48)};
  own_seeds::rand48 = !key;
  real_srand48(seed);
}

SEEDPIN_HOOK(unsigned short*, seed48, unsigned short* seed) {
  own_seeds::rand48 = true;
  return real_seed48(seed);
}

SEEDPIN_HOOK(void, lcong48, unsigned short* parameters) {
  own_seeds::rand48 = true;
  real_lcong48(parameters);
}

}  // namespace seedpin
