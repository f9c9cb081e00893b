// File times agree with the pinned clock, and the real ones stay on disk. A stamp is a time on
// disk, and what a program is shown depends on where it came from:
//
//   The kernel, during the run   The pinned time of that moment, found from the clock's steps.
//   A program of the run         The time that it set. The disk has the real time of the same age.
//   Before the run               The stamp, moved back by whole days if the epoch is in the past.
//
// No two versions of a file are shown the same time, in one run or in two at the same epoch, so no
// cache goes stale. docs/file-times.md has the rules in full.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <span>

#include "core/nanos.h"
#include "os/platform.h"

namespace seedpin::file_times {

struct File {
  int dirfd = AT_FDCWD;
  const char* path = nullptr;  // Null or empty for `dirfd` itself.
  int flags = 0;
};

struct Metadata {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint32_t mode = 0;
  int64_t size = 0;
};

// `times` are those of modification, change and access, then any others.
void show_times(const File& file, const Metadata& metadata, std::span<timespec* const> times);

// Passes on the result of the call that filled in `status`.
template <class Status>
int show_status(const File& file, Status* status, long result) {
  if (result == 0) {
    show_times(
        file,
        {static_cast<uint64_t>(status->st_dev), status->st_ino, status->st_mode, status->st_size},
        os::get_timestamps(*status));
  }
  return static_cast<int>(result);
}

// For another time that the kernel has taken during the run, such as that of a packet.
Nanos show_kernel_time(Nanos stamp);

// One call that sets the times of access and modification.
class Assignment {
 public:
  // `times` may be null, and each may be a special value such as UTIME_NOW.
  Assignment(const File& file, const timespec* times);

  // What to pass to the kernel.
  const timespec* get_real_times() const { return is_translated_ ? stamps_.data() : given_; }
  bool is_translated() const { return is_translated_; }

  // Passes on the result of the real call.
  int finish(long result) const;

 private:
  File file_;
  const timespec* given_;
  std::array<timespec, 2> stamps_{};
  bool is_translated_ = false;
};

}  // namespace seedpin::file_times
