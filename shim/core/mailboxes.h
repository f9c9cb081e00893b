// The time that travels with each condition variable, semaphore, futex and lock of a process.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "core/shared_time.h"

namespace seedpin {

// Never loses a time and never fills: two objects that meet in one slot share it for a while.
class Mailboxes {
 public:
  // Times up to `base` are known to every thread, so a slot that holds one is free.
  void send(uintptr_t object, Nanos time, Nanos base) {
    std::atomic<uint64_t>& slot = slots_[slot_of(object)];
    uint64_t seen = slot.load(std::memory_order_relaxed);
    uint64_t next = 0;
    do {
      const bool exclusive = time_in(seen) <= base || tag_in(seen) == tag_of(object);
      const auto ticks = static_cast<uint64_t>(std::max(time, time_in(seen)) / tick);
      next = ticks << tag_bits | (exclusive ? tag_of(object) : anyone);
    } while (next != seen && !slot.compare_exchange_weak(seen, next, std::memory_order_relaxed));
  }

  Nanos receive(uintptr_t object) const {
    const uint64_t seen = slots_[slot_of(object)].load(std::memory_order_relaxed);
    return tag_in(seen) == anyone || tag_in(seen) == tag_of(object) ? time_in(seen) : 0;
  }

 private:
  static constexpr unsigned slot_bits = 10;
  static constexpr unsigned tag_bits = 10;
  static constexpr uint64_t anyone = 0;

  static uint64_t scatter(uintptr_t object) { return object * 0x9E3779B97F4A7C15; }
  static size_t slot_of(uintptr_t object) { return scatter(object) >> (64 - slot_bits); }
  static uint64_t tag_of(uintptr_t object) { return tag_in(scatter(object) >> 40) | 1; }
  static uint64_t tag_in(uint64_t slot) { return slot & ((1 << tag_bits) - 1); }
  static Nanos time_in(uint64_t slot) { return static_cast<Nanos>(slot >> tag_bits) * tick; }

  std::array<std::atomic<uint64_t>, 1 << slot_bits> slots_{};
};

}  // namespace seedpin
