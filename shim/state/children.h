// The life of processes: forks, ends, and what a parent learns when it waits.
#pragma once

#include <sys/types.h>

#include "state/program.h"

namespace seedpin::children {

// Records how to start this process again, in case it fails.
void log_own_start(const Program& program, Arguments arguments);

void before_fork();
void after_fork_in_child();
void before_exit();

void found_running();
void found_ended(pid_t pid);  // Without reaping it.
void reaped(pid_t pid, int wait_status, bool was_polling);

}  // namespace seedpin::children
