#pragma once

#include "state/children.h"

namespace seedpin {

// Registers seedpin's atfork handlers, which a small program that never forks need not pay for.
void watch_forks();

// For the ways to fork that run no atfork handlers. `real` returns zero in the child.
template <class Call>
auto fork_with(Call real) {
  children::before_fork();
  const auto pid = real();
  if (pid == 0) children::after_fork_in_child();
  return pid;
}

}  // namespace seedpin
