// What all ways to read file times have in common.
#pragma once

#include "file_times/file_times.h"
#include "state/descriptors.h"

namespace seedpin {

// Passes on the result of the call that filled in `status`.
template <class Status>
int show_descriptor_status(int fd, Status* status, long result) {
  if (result == 0 && S_ISREG(status->st_mode) && status->st_size > 0) {
    descriptors::saw_plain_file(fd);
  }
  return file_times::show_status({fd}, status, result);
}

}  // namespace seedpin
