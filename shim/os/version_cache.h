// Two runs at one epoch would show two contents of a file under one time, and a cache that
// outlives them would go stale. So the user's cache directory records which content each file
// that survived a run was last shown with.
#pragma once

#include "core/run/run_state.h"

namespace seedpin::os {

// Whether the last run at this epoch showed another content of this size in the same second.
bool conflicts_with_saved_version(const char* path, Nanos wall_at_zero, const FileVersion& version,
                                  char* const* environment);

void save_file_versions(const RunState& run, char* const* environment);

}  // namespace seedpin::os
