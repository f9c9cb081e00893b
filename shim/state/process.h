// What seedpin knows about this process. All zeros means "leave everything alone".
#pragma once

#include <sys/types.h>

#include <atomic>

#include "core/handoff.h"
#include "core/run/run_state.h"
#include "core/run/trace_log.h"
#include "os/sections.h"

namespace seedpin {

// Open while its word lacks RunState::ended. One load tells a fast path that it may go on.
class Gate {
 public:
  bool is_open() const {
    return (word_.load(std::memory_order_relaxed)->load(std::memory_order_relaxed) &
            RunState::ended) == 0;
  }

  void open_until(const std::atomic<uint32_t>& word) { word_ = &word; }
  void close() { word_ = &closed; }

 private:
  static constexpr std::atomic<uint32_t> closed = RunState::ended;
  std::atomic<const std::atomic<uint32_t>*> word_ = nullptr;
};

struct Process {
  RunState* run = nullptr;
  Settings settings;
  RunAddress run_address;
  RunAddress supervisor;
  pid_t pid = 0;
  pid_t pid_at_exec = 0;

  TraceLog* trace = nullptr;
  void* (*checked_memset)(void*, int, size_t) = nullptr;  // AddressSanitizer's, if it is loaded.

  Gate entropy_gate;
  std::atomic<bool> is_seeded = false;
  bool is_skipped = false;
  bool met_public_peer = false;

  Gate clock_gate;
  std::atomic<bool> pins_wall_clock = false;
  bool left_pinned_clock = false;         // It may still hold deadlines on that clock.
  bool starts_children_together = false;  // Each at its own start time, whatever ran before.
  // Set by the adapter of a runtime. Whether a new thread is one of the runtime's own,
  bool (*is_runtime_thread)(const void* start_routine) = nullptr;
  // and an address in the library whose sleeps are its own.
  const void* runtime_code = nullptr;

  Key key;
  Origin origin;  // What an exec in place, or a launcher's child, starts from.
  Key lineage;
  Launcher launcher = Launcher::none;
  bool is_fork = false;
  bool is_valgrind = false;
  bool is_go = false;
  bool is_python = false;
  bool scope_is_for_child = false;
  uint64_t scope = 0;
  std::atomic<Ticket> ticket = 0;

  FixedText<64> name;
  FixedText<8> family;  // Of an interpreter.
  // Copies, because programs overwrite their environment to set their title.
  Text root;
  Text skip_list;
  const char* script = nullptr;  // Of a shell.

  // Under `seedpin run`, but with a state of its own.
  bool is_cut_off() const { return supervisor.pid != 0 && supervisor != run_address; }
  bool is_pinned() const { return is_seeded || pins_wall_clock; }
  bool is_shell() const { return family.text() == "sh"; }
  bool is_node() const { return family.text() == "node"; }
};

extern constinit Process process;

// Call before a hook fills the program's `buffer`, so that a sanitizer reports an overflow.
[[gnu::always_inline]] inline void check_output(void* buffer, size_t size) {
  if (process.checked_memset != nullptr) [[unlikely]] {
    process.checked_memset(buffer, 0, size);
  }
}

template <class Value>
[[gnu::always_inline]] inline void store_output(Value* out, const Value& value) {
  check_output(out, sizeof value);
  *out = value;
}

// Whether `seedpin run` is gone. Processes that outlive it go back to real entropy and time.
bool run_has_ended();

// Has `seedpin run` report something that is not pinned.
void note(Gap gap, Text program = process.name.text());

}  // namespace seedpin
