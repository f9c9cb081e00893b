// Checks the programs in lib/seedpin. Each function throws Refusal with the cause.
#pragma once

#include <filesystem>

#include "cli/shell_words.h"

namespace seedpin {

// Runs `program` with `arguments`, for which a working copy prints its usage and succeeds. Without
// this, the loader's exit status would pass for the program's own.
void require_helper_loads(const std::filesystem::path& program, Words arguments);

// Call when a static program could not be pinned.
void require_launcher();

}  // namespace seedpin
