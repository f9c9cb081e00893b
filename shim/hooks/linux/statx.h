#pragma once

#include <sys/stat.h>

#include "file_times/file_times.h"

namespace seedpin {

// Passes on the result of the call that filled in `status`.
inline int show_extended_status(const file_times::File& file, struct statx* status, long result) {
  if (result != 0) return static_cast<int>(result);
  const std::array stamps{&status->stx_mtime, &status->stx_ctime, &status->stx_atime,
                          &status->stx_btime};
  std::array<timespec, stamps.size()> times{};
  std::array<timespec*, stamps.size()> pointers{};
  for (size_t i = 0; i < stamps.size(); ++i) {
    pointers[i] = &(times[i] = {stamps[i]->tv_sec, stamps[i]->tv_nsec});
  }
  // As the kernel encodes st_dev.
  const uint64_t minor = status->stx_dev_minor;
  const uint64_t device = (minor & 0xFF) | uint64_t{status->stx_dev_major} << 8 | minor >> 8 << 20;
  const bool has_path = file.path != nullptr && file.path[0] != '\0';
  file_times::show_times(
      has_path ? file : file_times::File{file.dirfd},
      {device, status->stx_ino, status->stx_mode, static_cast<int64_t>(status->stx_size)},
      pointers);
  for (size_t i = 0; i < stamps.size(); ++i) {
    stamps[i]->tv_sec = times[i].tv_sec;
    stamps[i]->tv_nsec = static_cast<uint32_t>(times[i].tv_nsec);
  }
  return 0;
}

}  // namespace seedpin
