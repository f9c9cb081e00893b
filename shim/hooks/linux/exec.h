#pragma once

#include <fcntl.h>

#include "os/system.h"
#include "state/launch.h"

namespace seedpin {

// Calls `use` with a path for the file that execveat would run.
template <class Use>
auto with_path_at(int dirfd, const char* name, Use use) {
  const Text relative = name != nullptr ? name : "";
  const auto fill = [&](auto& path) {
    if (dirfd != AT_FDCWD && !relative.starts_with('/')) {
      path << os::descriptor_path(os::process_id(), dirfd).text() << (relative.empty() ? "" : "/");
    }
    path << relative;
  };
  return with_path(fill, use);
}

}  // namespace seedpin
