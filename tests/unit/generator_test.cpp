// Each statistic is scaled to a standard normal. The keys are fixed, so none of this can flake.

#include "core/generator.h"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "os/cpu.h"
#include "unit/dice.h"

using namespace seedpin;

namespace {

using Sequence = std::function<uint64_t(uint64_t)>;

constexpr uint64_t samples = 1 << 18;
constexpr double too_unlikely = 5;

double uniformity(const Sequence& cell_of, size_t cells) {
  std::vector<double> counts(cells);
  for (uint64_t i = 0; i < samples; ++i) ++counts[cell_of(i) % cells];
  const double expected = static_cast<double>(samples) / static_cast<double>(cells);
  double chi_square = 0;
  for (const double count : counts) {
    chi_square += (count - expected) * (count - expected) / expected;
  }
  const auto freedom = static_cast<double>(cells - 1);
  return (chi_square - freedom) / std::sqrt(2 * freedom);
}

// The worst of: each byte alone, each byte with the next word's, and bits shared by neighbours.
double worst_statistic(const Sequence& word) {
  double worst = 0;
  for (int shift = 0; shift < 64; shift += 8) {
    const auto alone = [&](uint64_t i) { return word(i) >> shift; };
    const auto paired = [&](uint64_t i) { return (alone(2 * i) & 63) | alone(2 * i + 1) << 6; };
    worst = std::max({worst, std::abs(uniformity(alone, 256)), std::abs(uniformity(paired, 4096))});
  }
  double shared = 0;
  for (uint64_t i = 0; i < samples; ++i) shared += std::popcount(word(i) ^ word(i + 1)) - 32;
  return std::max(worst, std::abs(shared) / (4 * std::sqrt(samples)));
}

const Key parent_key = root_key(1);

}  // namespace

TEST_CASE("the statistics catch a poor generator") {
  CHECK(worst_statistic([](uint64_t i) { return i * 0x9E3779B97F4A7C15; }) > too_unlikely);
}

TEST_CASE("one stream looks random") {
  for (const Key& key : {parent_key, Key{}, Key{UINT64_MAX, 1}}) {
    CHECK(worst_statistic([&](uint64_t i) { return stream_word(key, i); }) < too_unlikely);
  }
}

TEST_CASE("sibling streams look unrelated") {
  const Key first = derive(parent_key, Label::thread, 0);
  const Key other = derive(parent_key, Label::thread, 1);
  CHECK(worst_statistic([&](uint64_t i) {
          return stream_word(i % 2 == 0 ? first : other, i / 2);
        }) < too_unlikely);
  CHECK(worst_statistic([&](uint64_t i) { return stream_word(first, i) ^ stream_word(other, i); }) <
        too_unlikely);
  CHECK(worst_statistic([](uint64_t i) {
          return stream_word(derive(parent_key, Label::child, i), 0);
        }) < too_unlikely);
  CHECK(worst_statistic([](uint64_t seed) { return stream_word(root_key(seed), 0); }) <
        too_unlikely);
}

TEST_CASE("streams whose counters overlap still differ") {
  const Key twin{parent_key.low, derive(parent_key, Label::fork).high};
  CHECK(worst_statistic([&](uint64_t i) {
          return stream_word(parent_key, i) ^ stream_word(twin, i);
        }) < too_unlikely);
}

TEST_CASE("the vector code writes the same bytes, and no others") {
  Dice dice;
  for (size_t size = 0; size < 700; ++size) {
    const uint64_t index = dice.word();
    const size_t offset = dice.word() % 9;
    std::vector<unsigned char> wide(size + 32, 0xA5);
    std::vector<unsigned char> expected = wide;
    for (size_t i = 0; i < size; ++i) {
      expected[offset + i] = stream_word(parent_key, index + i / 8) >> i % 8 * 8 & 0xFF;
    }
    os::wide_stream_bytes(parent_key, index, wide.data() + offset, size);
    REQUIRE(wide == expected);
  }
}
