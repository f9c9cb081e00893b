// What all ways to start and join a thread have in common.
#pragma once

#include <pthread.h>

#include "hooks/woke.h"

namespace seedpin {

// Holds a new thread's start state until it runs, since a hook cannot allocate.
struct ThreadStartSlot;

ThreadStartSlot* prepare_thread(void* routine, void* argument);
void* run_thread(void* pointer);
void thread_did_not_start(ThreadStartSlot& slot);

// A C11 routine returns an int, which is the low half of the same register.
template <class Routine, class Call>
int create_thread(Routine* routine, void* argument, Call real) {
  if (!engage()) return real(routine, argument);
  ThreadStartSlot* slot = prepare_thread(reinterpret_cast<void*>(routine), argument);
  const int error =
      real(reinterpret_cast<Routine*>(reinterpret_cast<void (*)()>(run_thread)), slot);
  if (error != 0) thread_did_not_start(*slot);
  return error;
}

inline const void* as_object(pthread_t handle) { return reinterpret_cast<const void*>(handle); }

inline int joined(pthread_t handle, const Wait& wait, int error) {
  return woke(as_object(handle), wait, error);
}

}  // namespace seedpin
