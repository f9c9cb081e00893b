#include "clock/timers.h"

#include <span>

#include "clock/clock.h"
#include "os/clocks.h"
#include "os/sections.h"

namespace seedpin::clock::timers {
namespace {

struct Timer {
  std::atomic<uint64_t> key = 0;
  std::atomic<clockid_t> clock_id{};
  std::atomic<Nanos> real_due = 0;
  std::atomic<Nanos> due = 0;
  std::atomic<Nanos> interval = 0;

  bool is_descriptor() const { return (key & 3) == std::to_underlying(Kind::descriptor); }
  Nanos get_expiry(Nanos real_time) const {
    return Schedule{real_due, due, interval}.get_expiry(real_time);
  }
};

SEEDPIN_TABLE constinit std::array<Timer, 256> timer_table;
constinit std::atomic<size_t> timer_count = 0;
constinit std::atomic<int> armed_signal_count = 0;
constinit std::atomic<int> armed_descriptor_count = 0;

uint64_t make_key(Id id) { return id.number << 2 | std::to_underlying(id.kind); }
std::span<Timer> get_timers() { return {timer_table.data(), timer_count}; }

Timer* find(Id id) {
  for (Timer& timer : get_timers()) {
    if (timer.key == make_key(id)) return &timer;
  }
  return nullptr;
}

Timer* find_or_add(Id id) {
  if (Timer* timer = find(id)) return timer;
  for (size_t i = 0; i < timer_table.size(); ++i) {
    uint64_t free = 0;
    if (!timer_table[i].key.compare_exchange_strong(free, make_key(id))) continue;
    for (size_t used = timer_count; used <= i && !timer_count.compare_exchange_weak(used, i + 1);) {
    }
    return &timer_table[i];
  }
  return nullptr;
}

void set_real_due(Timer& timer, Nanos real_due) {
  const int change = (real_due != 0 ? 1 : 0) - (timer.real_due.exchange(real_due) != 0 ? 1 : 0);
  (timer.is_descriptor() ? armed_descriptor_count : armed_signal_count) += change;
}

[[gnu::noinline]] void expire_armed_signal_timers() {
  const Nanos real_time = os::monotonic_time();
  for (Timer& timer : get_timers()) {
    const Nanos time = timer.is_descriptor() ? 0 : timer.get_expiry(real_time);
    if (time == 0) continue;
    step_process_to(time, StepCause::timer);
    if (timer.interval == 0) set_real_due(timer, 0);
  }
}

}  // namespace

bool add(Id id, clockid_t clock_id) {
  Timer* timer = find_or_add(id);
  if (timer != nullptr) timer->clock_id = clock_id;
  return timer != nullptr;
}

bool set(Id id, const Schedule& schedule) {
  Timer* timer = schedule.real_due != 0 ? find_or_add(id) : find(id);
  if (timer == nullptr) return schedule.real_due == 0;
  set_real_due(*timer, 0);
  timer->due = schedule.due;
  timer->interval = schedule.interval;
  set_real_due(*timer, schedule.real_due);
  disable_fast_readings();
  return true;
}

std::optional<clockid_t> find_clock_id(Id id) {
  const Timer* timer = find(id);
  return timer != nullptr ? std::optional(timer->clock_id.load()) : std::nullopt;
}

void remove(Id id) {
  Timer* timer = find(id);
  if (timer == nullptr) return;
  if (id.kind != Kind::descriptor) expire_signal_timers();
  set_real_due(*timer, 0);
  timer->key = 0;
}

void remove_all() {
  for (Timer& timer : get_timers()) {
    set_real_due(timer, 0);
    timer.key = 0;
  }
}

bool has_signal_timer() { return armed_signal_count.load(std::memory_order_relaxed) > 0; }
bool has_descriptor_timer() { return armed_descriptor_count.load(std::memory_order_relaxed) > 0; }

void expire_signal_timers() {
  if (has_signal_timer()) expire_armed_signal_timers();
}

void expire_descriptor_timers() {
  if (!has_descriptor_timer()) return;
  const Nanos real_time = os::monotonic_time();
  for (const Timer& timer : get_timers()) {
    if (timer.is_descriptor()) step_to(timer.get_expiry(real_time), StepCause::timer);
  }
}

}  // namespace seedpin::clock::timers
