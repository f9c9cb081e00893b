// A key that is stored outside the project and the temporary directory outlives the test.
#pragma once

#include "core/programs.h"

namespace seedpin {

// `tool` is from ProgramNames::get_key_tool. True also if an output cannot be located.
bool writes_lasting_key(Text tool, Arguments arguments, char* const* environment);

}  // namespace seedpin
