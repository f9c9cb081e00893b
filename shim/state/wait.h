// One sleep or timed wait in libc's terms: what to pass to the real call, and how it ended.
#pragma once

#include <cerrno>
#include <ctime>

#include "clock/timeout.h"

namespace seedpin {

class Wait {
 public:
  enum class Kind : uint8_t {
    sleep,
    poll,         // For descriptors.
    event_queue,  // The same, with epoll or kqueue.
    other,
    uncounted,  // Only its deadline is translated.
  };

  // A null or invalid time means no timeout, and is left for libc to judge.
  static Wait until(clockid_t clock_id, const timespec* deadline, Kind kind = Kind::other);
  static Wait lasting(const timespec* length, Kind kind = Kind::other, Nanos precision = 1);
  static Wait lasting_milliseconds(int length, Kind kind);
  static Wait untimed();
  static Wait unchanged(const timespec* deadline);

  // The deadline on the real clock.
  const timespec* deadline() const { return is_translated_ ? &translated_ : given_; }

  // `error` is 0, ETIMEDOUT, EINTR or any other errno value. Returns it. A sleep that a signal
  // interrupts, and that is resumed with its `remainder`, ends where it would have.
  int ended(int error, const timespec* remainder = nullptr) const;

 private:
  void begin(clock::Timeout timeout, Kind kind);

  const timespec* given_ = nullptr;
  timespec translated_{};
  bool is_translated_ = false;
  Kind kind_ = Kind::uncounted;
  clock::PendingWait pending_;
};

// The errno value of a call that reports failure as -1.
inline int error_of(long result) { return result < 0 ? errno : 0; }

}  // namespace seedpin
