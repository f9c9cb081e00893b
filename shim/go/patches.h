// Leads some of Go's functions through the gate, once every one has been found as expected.
#pragma once

#include <span>

#include "core/go_functions.h"
#include "go/gate.h"

namespace seedpin::go {

struct Patch {
  enum class Kind : uint8_t {
    before,       // The handler runs, and then the function.
    instead,      // Only the handler runs.
    system_call,  // The handler runs just before the function's system call, and may skip it.
  };

  Text name;
  Kind kind;
  Handler* handler;
  // A check on its signature: the room that its arguments take, in the versions that are known.
  std::array<uint32_t, 2> argument_sizes;
  // How it must begin, unless that is with a check of the stack's size.
  Text code{};
  bool is_optional = false;  // Until a function of its name has been seen.
  uint32_t offset = 0;       // Once it has been found.
};

// Looks at functions until one is named like `last`. False, with nothing changed, if any patch is
// missing or does not fit.
bool apply(const GoFunctions& function_table, uintptr_t text_start, std::span<Patch> patches,
           Text last);

}  // namespace seedpin::go
