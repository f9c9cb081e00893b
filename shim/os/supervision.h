// What the tools need to look after the processes that they start. Not for the library.
#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>

namespace seedpin::os {

// Both ends are closed on exec. False on failure, with errno set.
bool make_pipe(std::array<int, 2>& ends);

// Has the calling process sent `signal` when its parent ends, where the system can.
void signal_at_parents_end(int signal);

// Descendants whose parent ends become children of the caller, where the system can.
void adopt_orphans();

// Sends SIGKILL to each child. Returns whether there was one that it was allowed to kill.
bool kill_children();

void forbid_core_dump();

// Replaces the name and the arguments that process listings show, where the system can.
void rename_process(const char* name);

struct Signal {
  int number = 0;  // Zero if the wait was interrupted.
  pid_t sender = 0;
  bool is_from_terminal = false;
};

// The signals in `set` must be blocked.
Signal wait_for_signal(const sigset_t& set);

}  // namespace seedpin::os
