// Carries time from whoever wakes a thread to the thread that wakes. Send before the real call,
// receive after it.
#pragma once

#include <sys/types.h>

#include <cerrno>

#include "clock/clock.h"
#include "os/symbols.h"
#include "state/process.h"
#include "state/thread.h"

namespace seedpin::wakeups {

// Between the threads of this process.

struct Objects {
  std::atomic<bool> any_sent = false;
  os::Symbol ignored;  // An interpreter's global lock changes hands without meaning anything.
  std::atomic<uintptr_t> shared_low = 0;
  std::atomic<uintptr_t> shared_high = 0;
};

extern constinit Objects objects;

void send_slowly(const void* object);
void receive_slowly(const void* object);

// Every thread already knows a time that is not past the base.
inline void send(const void* object) {
  if (clock::has_time_to_send() || objects.shared_high.load(std::memory_order_relaxed) != 0) {
    send_slowly(object);
  }
}

inline void receive(const void* object) {
  if (objects.any_sent.load(std::memory_order_relaxed)) receive_slowly(object);
}

// Passes `result` on, after receiving if it is zero.
inline int receive_on_success(const void* object, int result) {
  if (result == 0) receive(object);
  return result;
}

// Locks are taken all the time, so only one that was held across a wait carries time.
inline int locked(const void* lock, int result) {
  if (result != 0 && result != EOWNERDEAD) return result;
  ++thread.locks_since_wait;
  thread.last_lock = lock;
  receive(lock);
  return result;
}

inline void unlocking(const void* lock) {
  if (thread.locks_since_wait == 0) return send(lock);
  --thread.locks_since_wait;
}

// A thread that comes late finds the news under the mutex, and never waits on the condition.
inline void signalling(const void* condition) {
  send(condition);
  if (!objects.ignored.contains(condition)) send(thread.last_lock);
}

void finished_waiting(bool may_hold_locks);

// Between processes.

// The object lives in shared memory.
void share(const void* object);

enum class Medium : uint8_t { descriptor, event, memory, queue, signal, exit };

size_t channel(Medium medium, uint64_t id);
void send_on(size_t channel, bool omits_tentative_step = false);
void receive_on(size_t channel);

// For whoever waits for this process.
void send_to_parent();
void receive_from_child(pid_t child);

// A `target` that is not positive is a group.
void send_signal(pid_t target);
void receive_signal();

}  // namespace seedpin::wakeups
