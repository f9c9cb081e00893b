// What all ways to write file times have in common.
#pragma once

#include <utime.h>

#include "file_times/file_times.h"
#include "os/hook.h"

namespace seedpin {

// `real` takes the times to pass on.
template <class Call>
int set_times(const file_times::File& file, const timespec* times, Call real) {
  const file_times::Assignment assignment(file, times);
  return assignment.finish(real(assignment.get_real_times()));
}

// The older calls cannot pass nanoseconds, so `real` is made only if nothing is translated.
template <class Call>
int set_coarse_times(const file_times::File& file, const std::array<timespec, 2>& times,
                     Call real) {
  const file_times::Assignment assignment(file, times.data());
  if (!assignment.is_translated()) return static_cast<int>(real());
  const timespec* stamps = assignment.get_real_times();
  return assignment.finish(
      file.path == nullptr ? SEEDPIN_LIBC(futimens)(file.dirfd, stamps)
                           : SEEDPIN_LIBC(utimensat)(file.dirfd, file.path, stamps, file.flags));
}

template <class Call>
int set_coarse_times(const file_times::File& file, const timeval* times, Call real) {
  if (times == nullptr) return static_cast<int>(real());
  return set_coarse_times(file, std::array{from_timeval(times[0]), from_timeval(times[1])}, real);
}

template <class Call>
int set_coarse_times(const file_times::File& file, const utimbuf* times, Call real) {
  if (times == nullptr) return static_cast<int>(real());
  return set_coarse_times(file, std::array{timespec{times->actime, 0}, timespec{times->modtime, 0}},
                          real);
}

}  // namespace seedpin
