// The counter-based generator behind every seeded value. This is a stored format: docs/seeds.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/keys.h"

namespace seedpin {

// SplitMix64 with the second half of the key added between its rounds. Without that, all streams
// would be windows on one sequence, and could overlap.
constexpr uint64_t stream_word(const Key& key, uint64_t index) {
  uint64_t z = key.low + index * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 + key.high;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

constexpr uint64_t words_in(size_t bytes) { return (bytes + 7) / 8; }

// Writes `size` bytes of the stream, from word `index` on. Inlined so that callers can have it
// vectorised for the processor they run on.
[[gnu::always_inline]] inline void stream_bytes(Key key, uint64_t index, void* buffer,
                                                size_t size) {
  auto* out = static_cast<unsigned char*>(buffer);
  const size_t whole = size / 8;
  for (size_t i = 0; i < whole; ++i) {
    const uint64_t word = stream_word(key, index + i);
    std::memcpy(out + i * 8, &word, 8);
  }
  if (size % 8 == 0) return;
  uint64_t word = stream_word(key, index + whole);
  for (size_t i = whole * 8; i < size; ++i, word >>= 8) out[i] = static_cast<unsigned char>(word);
}

}  // namespace seedpin
