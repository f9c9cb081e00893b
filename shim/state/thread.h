// What seedpin knows about the calling thread.
#pragma once

#include <cstdint>
#include <optional>

#include "core/keys.h"
#include "core/nanos.h"
#include "core/run/tickets.h"

namespace seedpin {

struct Stream {
  Key key;
  uint64_t next = 0;
};

struct Thread {
  static constexpr int any_queue = -1;

  bool is_engaged = false;
  bool is_main = false;
  // Its next reading is the timeline itself, with microseconds as milliseconds.
  bool peeks = false;
  bool knows_pid = false;
  bool page_before_is_writable = false;  // Of `writable_page`, for a buffer that lies across both.
  uint32_t locks_since_wait = 0;
  // The event queue of a loop that reports its timers, and whose timeouts therefore do not count.
  std::optional<int> reporting_queue;
  const void* last_lock = nullptr;
  Nanos last_reading = 0;

  Stream bytes;
  Stream rand;
  Stream rand48;
  uintptr_t writable_page = 0;

  Key key;
  ThreadIndexer threads;
  uint32_t children = 0;
  uint32_t time_seeds = 0;
  Ticket fork_ticket = 0;
  Nanos fork_step = 0;

  void rekey(const Key& new_key);
};

extern constinit thread_local Thread thread;

bool engage_slowly();

// Sets up the process and the thread on first use. False if there is nothing to pin.
inline bool engage() { return thread.is_engaged || engage_slowly(); }

// What a new thread takes from its creator.
struct ThreadStartState {
  Key key;
  Nanos time = 0;
  bool is_background = false;
};

ThreadStartState make_start_state(const void* start_routine);
void begin_thread(const ThreadStartState& state);
// Also for a thread that did not start.
void end_thread();

}  // namespace seedpin
