// A thread gets its key and its time from its creator, and hands its time to whoever joins it.

#include "hooks/threads.h"

#include "hooks/fork.h"
#include "os/cpu.h"
#include "os/hook.h"
#include "os/system.h"

namespace seedpin {

struct ThreadStartSlot {
  std::atomic<pid_t> holder = 0;
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  ThreadStartState start_state;
};

namespace {

// When all are taken, their threads are about to free them. A fork leaves none of those threads.
ThreadStartSlot& take_slot() {
  SEEDPIN_TABLE static constinit std::array<ThreadStartSlot, 64> slots;
  while (true) {
    for (ThreadStartSlot& slot : slots) {
      pid_t holder = slot.holder.load(std::memory_order_relaxed);
      if (holder != process.pid && slot.holder.compare_exchange_strong(holder, process.pid)) {
        return slot;
      }
    }
    os::nap(20 * microsecond);
  }
}

void leave(void* handle) {
  wakeups::send(handle);
  end_thread();
}

}  // namespace

ThreadStartSlot* prepare_thread(void* routine, void* argument) {
  watch_forks();
  os::expect_threads();
  ThreadStartSlot& slot = take_slot();
  slot.routine = reinterpret_cast<void* (*)(void*)>(routine);
  slot.argument = argument;
  slot.start_state = make_start_state(routine);
  return &slot;
}

void* run_thread(void* pointer) {
  auto& slot = *static_cast<ThreadStartSlot*>(pointer);
  begin_thread(slot.start_state);
  auto* const routine = slot.routine;
  void* const argument = slot.argument;
  slot.holder.store(0, std::memory_order_release);

  void* result = nullptr;
  pthread_cleanup_push(leave, const_cast<void*>(as_object(SEEDPIN_LIBC(pthread_self)())));
  result = routine(argument);
  pthread_cleanup_pop(1);
  return result;
}

void thread_did_not_start(ThreadStartSlot& slot) {
  slot.holder = 0;
  end_thread();
}

SEEDPIN_HOOK(int, pthread_create, pthread_t* handle, const pthread_attr_t* attributes,
             void* (*routine)(void*), void* argument) {
  return create_thread(routine, argument, [=](auto* start, void* data) {
    return real_pthread_create(handle, attributes, start, data);
  });
}

SEEDPIN_HOOK(int, pthread_join, pthread_t handle, void** result) {
  return joined(handle, Wait::untimed(), real_pthread_join(handle, result));
}

}  // namespace seedpin
