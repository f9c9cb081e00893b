#include "state/wait.h"

#include "os/clocks.h"
#include "state/lineage.h"
#include "state/wakeups.h"
#include "state/wall_clock.h"

namespace seedpin {
namespace {

using clock::Timeout;

bool is_timed(const timespec* time) { return time != nullptr && is_valid(*time) && engage(); }

// In Deno and Bun a timed wait on a lock or a condition is the collector's.
bool counts(Wait::Kind kind) {
  return clock::is_counting() && kind != Wait::Kind::uncounted &&
         (kind != Wait::Kind::other || thread.reporting_queue != Thread::any_queue);
}

}  // namespace

Wait Wait::untimed() {
  clock::record_activity();
  return {};
}

Wait Wait::unchanged(const timespec* deadline) {
  Wait wait = deadline == nullptr ? untimed() : Wait();
  wait.given_ = deadline;
  return wait;
}

Wait Wait::until(clockid_t clock_id, const timespec* deadline, Kind kind) {
  Wait wait = unchanged(deadline);
  if (!is_timed(deadline) || !os::measures_elapsed_time(clock_id)) return wait;
  const Nanos due = to_nanos(*deadline);
  if (os::is_monotonic_clock(clock_id)) {
    wait.begin({Timeout::Type::monotonic_deadline, due}, kind);
  } else if (!os::is_wall_clock(clock_id) || !wall_clock::is_pinned_deadline(due)) {
    wait.begin({Timeout::Type::length, due - os::real_time(clock_id)}, kind);
  } else {
    wait.pending_ = clock::begin_wait({Timeout::Type::wall_deadline, due, 1, kind == Kind::sleep});
    if (counts(kind)) wait.kind_ = kind;
    const Nanos remainder = saturating_add(wait.pending_.real_deadline, -os::monotonic_time());
    wait.translated_ =
        to_timespec(std::max<Nanos>(1, saturating_add(os::real_time(clock_id), remainder)));
    wait.is_translated_ = true;
  }
  return wait;
}

Wait Wait::lasting(const timespec* length, Kind kind, Nanos precision) {
  Wait wait = length == nullptr ? untimed() : Wait();
  if (is_timed(length) && to_nanos(*length) != 0) {
    wait.begin({Timeout::Type::length, to_nanos(*length), precision}, kind);
  }
  return wait;
}

Wait Wait::lasting_milliseconds(int length, Kind kind) {
  if (length < 0) return untimed();
  const timespec time = to_timespec(length * millisecond);
  return lasting(&time, kind, millisecond);
}

void Wait::begin(Timeout timeout, Kind kind) {
  if (!counts(kind)) return;
  lineage::stop_holding_up_siblings();
  kind_ = kind;
  timeout.is_sleep = kind == Kind::sleep;
  timeout.is_event_queue = kind == Kind::event_queue;
  pending_ = clock::begin_wait(timeout);
}

int Wait::ended(int error, const timespec* remainder) const {
  if (error == EINTR) wakeups::receive_signal();
  if (kind_ == Kind::uncounted) return error;
  clock::PendingWait pending = pending_;
  if (error == EINTR && remainder != nullptr) pending.remainder = to_nanos(*remainder);
  clock::end_wait(pending, error);
  if (error != ETIMEDOUT) {
    clock::record_activity();
  } else if (!pending.is_tentative) {
    wakeups::finished_waiting(kind_ != Kind::other);
  }
  return error;
}

}  // namespace seedpin
