// Counts how often each key has been taken in a run, so that no two processes share one.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "core/keys.h"

namespace seedpin {

template <size_t Slots>
class Claims {
 public:
  // How many took `key` before. Nothing if the table has no room for it.
  std::optional<uint32_t> claim(const Key& key) {
    const uint64_t tag = key.high << 32 | uint64_t{1} << 63;
    for (size_t probe = 0; probe < std::min<size_t>(Slots, 256); ++probe) {
      std::atomic<uint64_t>& slot = slots_[(key.low + probe) % Slots];
      uint64_t seen = 0;
      if (slot.compare_exchange_strong(seen, tag + 1, std::memory_order_relaxed)) return 0;
      if (seen >> 32 == tag >> 32) {
        return static_cast<uint32_t>(slot.fetch_add(1, std::memory_order_relaxed));
      }
    }
    return std::nullopt;
  }

 private:
  std::array<std::atomic<uint64_t>, Slots> slots_{};  // A tag above, a count below.
};

}  // namespace seedpin
