#pragma once

#include "os/symbols.h"

namespace seedpin::runtimes {

// In the library that holds the interpreter. Only if `process.is_python`.
os::Symbol find_python_symbol(Text name);

}  // namespace seedpin::runtimes
