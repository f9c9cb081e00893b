// RLIMIT_AS as the program sees it. The kernel's limit is higher by what seedpin maps.
#pragma once

#include <sys/resource.h>

#include "state/thread.h"

namespace seedpin::address_limit {

rlimit to_kernel_limit(const rlimit& requested);
rlimit to_shown_limit(const rlimit& actual);

// `real` takes the new and the old limit, either of which may be null, as prlimit does.
template <class Call>
int exchange(int resource, const rlimit* requested, rlimit* previous, Call real) {
  if (resource != RLIMIT_AS || !engage()) return static_cast<int>(real(requested, previous));
  const rlimit raised = requested != nullptr ? to_kernel_limit(*requested) : rlimit{};
  const auto result = static_cast<int>(real(requested != nullptr ? &raised : nullptr, previous));
  if (result == 0 && previous != nullptr) *previous = to_shown_limit(*previous);
  return result;
}

}  // namespace seedpin::address_limit
