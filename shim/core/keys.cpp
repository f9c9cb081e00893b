#include "core/keys.h"

#define XXH_INLINE_ALL
#define XXH_FORCE_MEMORY_ACCESS 0  // Its default on ARM breaks the aliasing rules.
#define XXH_VECTOR 0               // The inputs are short, and scalar code is small.
#include <xxhash.h>

#include <bit>

namespace seedpin {
namespace {

static_assert(std::endian::native == std::endian::little, "keys and streams are little-endian");

std::optional<Key> read_spelled_key(Text text) {
  if (!consume(text, "@") || text.size() != 32) return std::nullopt;
  Key key;
  for (const char c : text) {
    const std::optional<unsigned> digit = hex_digit(c);
    if (!digit) return std::nullopt;
    key = {.low = key.low << 4 | *digit, .high = key.high << 4 | key.low >> 60};
  }
  return key;
}

}  // namespace

uint64_t hash(Text text) { return XXH3_64bits(text.data(), text.size()); }

Key derive(const Key& parent, Label label, uint64_t value) {
  const std::array<uint64_t, 4> words{parent.low, parent.high, static_cast<uint64_t>(label), value};
  const XXH128_hash_t digest = XXH3_128bits(words.data(), sizeof words);
  return {digest.low64, digest.high64};
}

Key derive(const Key& parent, Label label, Text text) { return derive(parent, label, hash(text)); }

Key root_key(uint64_t seed) { return derive({}, Label::seed, seed); }

uint32_t subseed(uint64_t seed, Text name) {
  return static_cast<uint32_t>(derive(root_key(seed), Label::subseed, name).low);
}

Key scope_key(uint64_t seed, Text scope) {
  return read_spelled_key(scope).value_or(derive(root_key(seed), Label::scope, scope));
}

FixedText<34> spell(const Key& key) {
  FixedText<34> text("@");
  for (const uint64_t half : {key.high, key.low}) {
    for (int shift = 60; shift >= 0; shift -= 4) {
      text << Text("0123456789abcdef").substr(half >> shift & 15, 1);
    }
  }
  return text;
}

uint64_t ThreadIndexer::next(uintptr_t start_routine) {
  const auto routine = static_cast<uint32_t>(start_routine ^ start_routine >> 32);
  uint64_t lane = 0;
  while (lane + 1 < lanes_.size() && lanes_[lane].started != 0 && lanes_[lane].routine != routine) {
    ++lane;
  }
  lanes_[lane].routine = routine;
  return lane << 32 | lanes_[lane].started++;
}

}  // namespace seedpin
