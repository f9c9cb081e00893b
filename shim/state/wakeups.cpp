#include "state/wakeups.h"

#include "core/mailboxes.h"

namespace seedpin::wakeups {
namespace {

SEEDPIN_TABLE constinit Mailboxes mailboxes;

uintptr_t address_of(const void* object) { return reinterpret_cast<uintptr_t>(object); }

bool is_shared(const void* object) {
  return address_of(object) >= objects.shared_low && address_of(object) <= objects.shared_high;
}

// All that processes agree on about a shared object is its place within a page.
size_t channel_of_shared(const void* object) {
  return channel(Medium::memory, address_of(object) % 4096);
}

bool carries_time() { return engage() && clock::is_counting(); }

}  // namespace

constinit Objects objects;

void send_slowly(const void* object) {
  if (objects.ignored.contains(object)) return;
  if (is_shared(object)) send_on(channel_of_shared(object));
  if (!clock::has_time_to_send()) return;
  mailboxes.send(address_of(object), clock::send_time(), clock::get_base_time());
  if (!objects.any_sent.load(std::memory_order_relaxed)) objects.any_sent = true;
}

void receive_slowly(const void* object) {
  if (is_shared(object) && !objects.ignored.contains(object)) receive_on(channel_of_shared(object));
  clock::receive_time(mailboxes.receive(address_of(object)));
}

void finished_waiting(bool may_hold_locks) {
  if (may_hold_locks) thread.locks_since_wait = 0;
  // A process that is killed cannot say when it ended.
  if (thread.is_main) send_to_parent();
}

void share(const void* object) {
  if (!carries_time()) return;
  if (objects.shared_high == 0 || address_of(object) < objects.shared_low) {
    objects.shared_low = address_of(object);
  }
  if (address_of(object) > objects.shared_high) objects.shared_high = address_of(object);
  objects.any_sent = true;
}

size_t channel(Medium medium, uint64_t id) {
  return ((id * 8 + static_cast<uint64_t>(medium)) * 0x9E3779B97F4A7C15 >> 32) %
         RunState::channel_count;
}

void send_on(size_t channel, bool omits_tentative_step) {
  if (!carries_time()) return;
  const Nanos time = clock::export_time();
  process.run->channels[channel].raise(omits_tentative_step ? std::min(time, clock::send_time())
                                                            : time);
  // A background process exports none of its own time, but its own threads must get it.
  if (clock::is_background()) mailboxes.send(channel, clock::send_time(), clock::get_base_time());
}

void receive_on(size_t channel) {
  if (!carries_time()) return;
  const Nanos time = process.run->channels[channel].get();
  // Whoever takes a lock that is held now may be about to learn what was just received.
  if (time > clock::send_time()) thread.locks_since_wait = 0;
  clock::import_time(time);
  if (clock::is_background()) clock::receive_time(mailboxes.receive(channel));
}

void send_to_parent() { send_on(channel(Medium::exit, process.pid)); }

void receive_from_child(pid_t child) { receive_on(channel(Medium::exit, child)); }

void send_signal(pid_t target) {
  clock::confirm_tentative_step();  // The target may die without passing the time back.
  send_on(channel(Medium::signal, std::max(target, 0)));
}

void receive_signal() {
  if (!carries_time()) return;
  receive_on(channel(Medium::signal, process.pid));
  receive_on(channel(Medium::signal, 0));
}

}  // namespace seedpin::wakeups
