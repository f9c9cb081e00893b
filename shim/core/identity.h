// What tells one program's stream from another's. This is a stored format: docs/seeds.md.
#pragma once

#include <cstdint>

#include "core/keys.h"
#include "core/programs.h"

namespace seedpin {

enum class CountedArguments : uint8_t {
  none,       // The parent's count of its children already tells them apart.
  selectors,  // Only options that pick a test case out of a binary.
  all,        // The order of starts is not fixed, so arguments are all there is.
};

// What a process inherits, and derives its key from.
struct Origin {
  Key key;
  CountedArguments counted = CountedArguments::selectors;
  bool is_private = false;  // No other program of the run has had it.
};

struct Invocation {
  Text root;
  Text executable;  // An absolute path, or an interpreter's family.
  Text script;
  Arguments arguments;
  uint64_t pid = 0;
  uint64_t parent_pid = 0;
};

bool is_inside(Text path, Text root);

// Relative to `root` inside it, the file's name outside.
Text portable_path(Text path, Text root);

// The key of the first process in a run to be started this way.
Key program_key(const Origin& origin, const Invocation& invocation);

}  // namespace seedpin
