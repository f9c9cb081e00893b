#include "state/address_limit.h"

#include "os/system.h"
#include "state/process.h"

namespace seedpin::address_limit {
namespace {

// The same in every process of a run, since children inherit the limit.
rlim_t get_overhead() {
  constexpr rlim_t library_size = 2 << 20;
  constexpr rlim_t unwinder_size = 2 << 20;
  const bool maps_full_log = process.run->trace.pid != 0 && !process.run->has_address_limit();
  return library_size + sizeof(RunState) + (maps_full_log ? sizeof(TraceLog) + unwinder_size : 0);
}

// The limits that the run inherited were never raised.
bool is_unchanged(rlim_t limit) {
  return limit >= RLIM_INFINITY - get_overhead() ||
         std::ranges::contains(process.run->address_limits, limit);
}

}  // namespace

rlimit to_kernel_limit(const rlimit& requested) {
  const rlim_t ceiling = os::get_address_limits()[1];
  const auto add_overhead = [=](rlim_t limit) {
    if (is_unchanged(limit)) return limit;
    const rlim_t raised = limit + get_overhead();
    const bool is_allowed = limit <= to_shown_limit({ceiling, ceiling}).rlim_max;
    return is_allowed ? std::min(raised, ceiling) : raised;
  };
  rlimit result{add_overhead(requested.rlim_cur), add_overhead(requested.rlim_max)};
  if (requested.rlim_cur <= requested.rlim_max) {
    result.rlim_cur = std::min(result.rlim_cur, result.rlim_max);
  }
  return result;
}

rlimit to_shown_limit(const rlimit& actual) {
  const auto remove_overhead = [](rlim_t limit) {
    return is_unchanged(limit) || limit < get_overhead() ? limit : limit - get_overhead();
  };
  return {remove_overhead(actual.rlim_cur), remove_overhead(actual.rlim_max)};
}

}  // namespace seedpin::address_limit
