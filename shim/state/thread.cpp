#include "state/thread.h"

#include "clock/clock.h"
#include "os/scratch.h"
#include "state/process.h"
#include "state/startup.h"
#include "state/stdio.h"

namespace seedpin {

constinit thread_local Thread thread;

void Thread::rekey(const Key& new_key) {
  key = new_key;
  bytes = {derive(key, Label::bytes)};
  rand = {derive(key, Label::rand)};
  rand48 = {derive(key, Label::rand48)};
  threads = {};
  children = 0;
  time_seeds = 0;
}

bool engage_slowly() {
  if (!start_process()) return false;
  if (thread.is_engaged) return true;
  // libc starts threads of its own for timers and asynchronous I/O.
  static constinit std::atomic<uint64_t> foreign_threads = 0;
  thread.rekey(derive(process.key, Label::foreign_thread, foreign_threads++));
  thread.is_engaged = true;
  return true;
}

ThreadStartState make_start_state(const void* start_routine) {
  clock::add_threads(1);
  stdio::hook();  // Later, another thread could use a stream while that is half done.
  const uint64_t index = thread.threads.next(reinterpret_cast<uintptr_t>(start_routine));
  return {derive(thread.key, Label::thread, index), clock::is_counting() ? clock::send_time() : 0,
          process.is_runtime_thread != nullptr && process.is_runtime_thread(start_routine)};
}

void begin_thread(const ThreadStartState& state) {
  thread.rekey(state.key);
  clock::start_thread(state.time, state.is_background);
  thread.is_engaged = true;
}

void end_thread() {
  clock::add_threads(-1);
  os::Scratch::release_abandoned();
}

}  // namespace seedpin
