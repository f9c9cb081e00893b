#include "go/goroutines.h"

#include "clock/clock.h"
#include "os/system.h"
#include "state/process.h"

namespace seedpin::go {
namespace {

constexpr uint32_t most_goroutines = 1 << 22;

struct Table {
  std::atomic<uint32_t> used;
  std::array<std::atomic<uint32_t>, size_t{2} * most_goroutines> slots;
  std::array<Goroutine, most_goroutines> goroutines;  // Those beyond the limit share the first.
};

constinit Table* table = nullptr;

void take_key(Goroutine& goroutine, const Key& key) {
  goroutine = {goroutine.address,
               key,
               {derive(key, Label::bytes)},
               {derive(key, Label::rand)},
               {derive(key, Label::rand48)},
               0,
               0,
               false,
               {}};
}

Goroutine& find(uintptr_t address, bool needs_key) {
  // Go allocates them side by side, so this touches few pages.
  for (uintptr_t probe = address >> 8;; ++probe) {
    std::atomic<uint32_t>& slot = table->slots[probe % table->slots.size()];
    uint32_t index = slot.load(std::memory_order_acquire);
    if (index == 0) {
      if (table->used >= most_goroutines - 4096) return table->goroutines[0];
      const uint32_t fresh = ++table->used;
      table->goroutines[fresh].address = address;
      if (needs_key) {
        take_key(table->goroutines[fresh], derive(process.key, Label::foreign_thread, fresh));
      }
      if (slot.compare_exchange_strong(index, fresh)) index = fresh;
    }
    if (table->goroutines[index].address == address) return table->goroutines[index];
  }
}

}  // namespace

bool reserve_goroutines() {
  return (table = static_cast<Table*>(os::reserve(sizeof(Table)))) != nullptr;
}

Goroutine& goroutine_at(uintptr_t address) { return find(address, true); }

void start_goroutine(uintptr_t address, uintptr_t creator, bool by_runtime) {
  static constinit std::atomic<uint64_t> runtimes_own = 0;
  Goroutine& goroutine = find(address, false);
  if (by_runtime) {
    const uint64_t number = runtimes_own++;
    take_key(goroutine,
             number == 0 ? process.key : derive(process.key, Label::foreign_thread, ~number));
    goroutine.is_runtimes = number != 0;
  } else {
    Goroutine& parent = goroutine_at(creator);
    take_key(goroutine, derive(parent.key, Label::thread, parent.goroutines++));
  }
}

ActingAs::ActingAs(Goroutine& goroutine) : goroutine_(goroutine) {
  thread.key = goroutine.key;
  thread.bytes = goroutine.bytes;
  thread.children = goroutine.children;
  if (process.trace != nullptr) tracing::role = goroutine.role;
}

// What one goroutine has learnt of the time, all know.
ActingAs::~ActingAs() {
  goroutine_.bytes = thread.bytes;
  goroutine_.children = thread.children;
  if (process.trace != nullptr) goroutine_.role = tracing::role;
  if (clock::has_time_to_send()) clock::step_process_to(clock::send_time(), StepCause::wakeup);
}

}  // namespace seedpin::go
