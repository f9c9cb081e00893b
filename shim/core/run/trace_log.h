// The draws and clock readings of a traced run, and which of them to alter. Like RunState it is
// shared, starts as zeros and has no locks.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "core/nanos.h"
#include "core/text.h"

namespace seedpin {

enum class EventKind : uint8_t { draw, reading };

// Indexes from 1. Zero is "unknown", which is also what a full table gives.
template <class Entry, uint32_t Capacity>
class TraceTable {
 public:
  // Appends. `fill` is given the new entry.
  template <class Fill>
  uint32_t add(Fill fill) {
    const uint64_t index = ++added_;
    if (index >= get_capacity()) return 0;
    fill(entries_[index]);
    return static_cast<uint32_t>(index);
  }

  Entry& operator[](uint32_t index) { return entries_[index % Capacity]; }
  const Entry& operator[](uint32_t index) const { return entries_[index % Capacity]; }
  std::span<const Entry> all() const { return {&entries_[1], added_ - dropped()}; }
  uint64_t dropped() const { return std::max(added_ + 1, get_capacity()) - get_capacity(); }

  // Returns the memory that the table will then never access.
  std::span<std::byte> limit_capacity(uint32_t capacity) {
    capacity_limit_ = capacity;
    return std::as_writable_bytes(std::span(entries_).subspan(capacity));
  }

 private:
  uint64_t get_capacity() const { return capacity_limit_ != 0 ? capacity_limit_.load() : Capacity; }

  std::atomic<uint32_t> capacity_limit_ = 0;
  std::atomic<uint64_t> added_ = 0;
  std::array<Entry, Capacity> entries_{};
};

// A table that holds each entry once, or nearly so: two threads may add the same one at once.
template <class Entry, uint32_t Capacity>
class TraceSet : public TraceTable<Entry, Capacity> {
 public:
  template <class Fill>
  uint32_t find_or_add(uint64_t hash, Fill fill) {
    for (uint64_t probe = hash;; ++probe) {
      std::atomic<uint64_t>& slot = slots_[probe % slots_.size()];
      uint64_t seen = slot;
      if (seen >> 24 == hash >> 24) return seen & 0xFFFFFF;
      if (seen != 0) continue;
      const uint32_t index = this->add(fill);
      if (index != 0) slot.compare_exchange_strong(seen, hash >> 24 << 24 | index);
      return index;
    }
  }

 private:
  std::array<std::atomic<uint64_t>, size_t{2} * Capacity> slots_{};
};

// A thread, for as long as it has one key.
struct Actor {
  uint64_t key = 0;
  int32_t pid = 0;
  uint32_t thread = 0;  // Zero for the main one.
  bool is_interpreter = false;
  FixedText<64> program;
  FixedText<384> scope;
};

struct Frame {
  uint32_t module = 0;
  uint32_t offset = 0;

  friend auto operator<=>(const Frame&, const Frame&) = default;
};

struct Stack {
  static constexpr size_t deepest = 24;

  std::array<Frame, deepest> frames{};
  uint32_t depth = 0;
  std::array<std::atomic<uint64_t>, 2> counts{};  // By kind. They go on when the log is full.
};

// An event is the same in another run if its actor's key, its kind and its ordinal are.
struct Event {
  uint64_t value = 0;  // A time, a number, or the first bytes.
  uint32_t size = 0;   // In bytes. Zero for a number or a time.
  uint32_t ordinal = 0;
  uint32_t actor = 0;
  uint32_t stack = 0;
  EventKind kind{};
};

// The events that get other values than they would have had.
struct Alteration {
  struct Range {
    uint64_t key = 0;
    uint32_t first = 0;
    uint32_t last = 0;
  };

  bool covers(EventKind event_kind, uint64_t key, uint32_t ordinal) const {
    if (event_kind != kind) return false;
    const std::span listed(ranges.data(), range_count);
    const auto found = std::ranges::lower_bound(listed, key, {}, &Range::key);
    if (found == listed.end() || found->key != key) return covers_unlisted;
    return ordinal >= found->first && ordinal <= found->last;
  }

  EventKind kind{};
  bool covers_unlisted = false;
  uint64_t salt = 0;  // For draws.
  Nanos shift = 0;    // For readings. Whole seconds.
  uint32_t range_count = 0;
  std::array<Range, 1 << 18> ranges{};  // By key.
};

struct TraceLog {
  bool keeps_events = false;
  Alteration alteration;
  TraceTable<Event, 1 << 22> events;
  TraceTable<Actor, 1 << 18> actors;
  TraceSet<Stack, 1 << 16> stacks;
  TraceSet<FixedText<1024>, 1 << 12> modules;

  // For a run with little address space. Returns the memory that may then be unmapped.
  std::array<std::span<std::byte>, 4> limit_capacities() {
    return {events.limit_capacity(1 << 16), actors.limit_capacity(1 << 12),
            stacks.limit_capacity(1 << 12), modules.limit_capacity(1 << 8)};
  }
};

}  // namespace seedpin
