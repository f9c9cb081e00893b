// The arithmetic between the stamps on disk and the times that programs are shown.
#pragma once

#include "core/run/file_time_tables.h"
#include "core/run/run_clock.h"

namespace seedpin::file_times {

constexpr Nanos day = 86'400 * second;

// Moves the files from before the run to before its epoch, and keeps their order.
class OldFileMapping {
 public:
  static constexpr Nanos recent_span = 30 * day;

  // Whole days, so that a file is shown the same time in each run of a day, and no two versions of
  // it share a second.
  OldFileMapping(Nanos epoch, Nanos run_start)
      : shift_(run_start > epoch ? round_up(run_start - epoch, day) : 0),
        recent_start_(epoch - recent_span) {}

  Nanos get_shift() const { return shift_; }

  // Recent files move by the shift, and old ones stay. Those between are compressed.
  Nanos to_shown(Nanos stamp) const {
    if (shift_ == 0 || stamp < get_old_end()) return stamp;
    const Nanos age = recent_start_ + shift_ - stamp;
    return std::min(stamp, recent_start_ - (age > 0 ? age / get_ratio() : age));
  }

  Nanos to_stamp(Nanos shown) const {
    if (shift_ == 0 || shown < get_old_end()) return shown;
    const Nanos age = recent_start_ - shown;
    if (age <= 0) return shown + shift_;
    // Of the stamps that compress to this time, a whole microsecond is the likely one.
    const Nanos stamp = recent_start_ + shift_ - (age * get_ratio());
    const Nanos rounded = round_down(stamp, microsecond);
    return std::max(shown, to_shown(rounded) == shown ? rounded : stamp);
  }

 private:
  Nanos get_ratio() const { return (shift_ / recent_span) + 2; }
  Nanos get_old_end() const { return recent_start_ - recent_span; }

  Nanos shift_;
  Nanos recent_start_;
};

// The millisecond of the timeline in which a file was stamped, and when that began on the file
// clock.
struct Moment {
  Nanos time = 0;
  Nanos file_clock = 0;
};

// Undoes the steps that led to `now` since `stamp`. Each millisecond of a thread's past has a step
// in the log, so a step that ends just below its time is one of its own or of whoever woke it.
inline Moment find_moment(const StepLog& steps, Nanos stamp, Nanos now, Nanos run_start) {
  Nanos file_clock = run_start;
  for (uint64_t index = steps.get_count(); index-- > steps.get_first_index();) {
    const Step& step = steps[index];
    const bool is_in_past =
        step.cause != StepCause::wakeup && step.end <= now && now - step.end < 2 * millisecond;
    if (step.file_clock <= stamp) {
      if (is_in_past && step.start < round_down(now, millisecond)) {
        return {round_down(now, millisecond), step.file_clock};
      }
      file_clock = run_start;
      continue;
    }
    file_clock = step.file_clock;
    if (is_in_past) now = step.start;
  }
  // The log may have dropped the steps since the stamp. They took no longer than real time.
  if (steps.get_first_index() > 0) {
    now = std::max<Nanos>(0, now - std::max<Nanos>(0, file_clock - stamp));
  }
  return {round_down(now, millisecond), run_start};
}

// The files of one millisecond are spread over this much, in the order of their stamps.
constexpr Nanos spread = 500 * microsecond;

// Stamps that are 8 ms apart still differ as doubles.
constexpr Nanos get_spread_offset(Nanos real_elapsed) {
  constexpr Nanos half_time = 16 * second;
  return spread - 1 - ((spread - 1) * half_time / (std::max<Nanos>(real_elapsed, 0) + half_time));
}

// A cache takes a file with the same time and size to be unchanged. So two versions that are a real
// second or millisecond apart never share a shown one, even if the later then leads the clock.
constexpr FileVersion separate_versions(const FileVersion& previous, FileVersion next) {
  next.first_stamp = next.stamp;
  // The clock goes back with `advance` and `--rewind`, and differs between workers.
  if (previous.stamp == 0 || next.stamp < previous.stamp ||
      next.natural_time < previous.natural_time - millisecond) {
    return next;
  }
  Nanos earliest = previous.shown_time + microsecond;
  if (next.size == previous.size && next.size >= 0) {
    if (next.size > 0 && next.stamp - previous.first_stamp >= second) {
      earliest = round_down(previous.shown_time, second) + second;
    } else if (next.stamp / millisecond != previous.stamp / millisecond) {
      earliest = round_down(previous.shown_time, millisecond) + millisecond;
    }
    if (std::max(next.shown_time, earliest) / second == previous.shown_time / second) {
      next.first_stamp = previous.first_stamp;
    }
  }
  next.shown_time = std::max(next.shown_time, earliest);
  return next;
}

}  // namespace seedpin::file_times
