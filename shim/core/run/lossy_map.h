// A lock-free hash table that never fills: a new entry replaces an old one if it must.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace seedpin {

// A key for two values. It is not a stored format.
constexpr uint64_t mix_words(uint64_t first, uint64_t last) {
  uint64_t word = (first * 0x9E3779B97F4A7C15 + last) * 0xBF58476D1CE4E5B9;
  word = (word ^ word >> 32) * 0x94D049BB133111EB;
  return (word ^ word >> 32) | 1;
}

template <size_t SlotCount>
class LossyMap {
 public:
  std::optional<int64_t> find(uint64_t key) const {
    for (size_t probe = 0; probe < max_probes; ++probe) {
      const Slot& slot = slots_[(key / 2 + probe) % SlotCount];
      const uint64_t check = slot.check.load(std::memory_order_acquire);
      const uint64_t value = slot.value.load(std::memory_order_relaxed);
      if (check == 0) break;
      if ((check ^ value) == key) return static_cast<int64_t>(value);
    }
    return std::nullopt;
  }

  void insert(uint64_t key, int64_t value) {
    Slot* chosen = &slots_[(key / 2 + (key >> 48) % max_probes) % SlotCount];
    for (size_t probe = 0; probe < max_probes; ++probe) {
      Slot& slot = slots_[(key / 2 + probe) % SlotCount];
      uint64_t check = 0;
      if (slot.check.compare_exchange_strong(check, key) || (check ^ slot.value) == key) {
        chosen = &slot;
        break;
      }
    }
    chosen->value.store(value, std::memory_order_relaxed);
    chosen->check.store(key ^ value, std::memory_order_release);
  }

 private:
  static constexpr size_t max_probes = 16;

  // `check` is the key xor the value, so a half-written slot matches no key.
  struct Slot {
    std::atomic<uint64_t> check = 0;
    std::atomic<uint64_t> value = 0;
  };

  std::array<Slot, SlotCount> slots_{};
};

}  // namespace seedpin
