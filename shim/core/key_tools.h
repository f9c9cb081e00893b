// Where a key generation tool will write. It draws its key before it opens the file, so this
// follows from its arguments.
#pragma once

#include "core/programs.h"

namespace seedpin {

struct KeyOutputs {
  static constexpr size_t max_path_count = 8;

  std::array<Text, max_path_count> paths{};  // Files or directories, possibly relative.
  size_t path_count = 0;
  bool has_standard_output = false;
  bool has_other_output = false;  // A default in the home directory, or too many paths.
};

// `tool` is from ProgramNames::get_key_tool. There are no outputs if the command makes no secret.
KeyOutputs find_key_outputs(Text tool, Arguments arguments, char* const* environment);

// Whether the absolute `path` belongs to the test: the innermost of the three directories that
// contains it is not `home`.
bool is_test_output(Text path, Text project_root, Text temporary_directory, Text home);

}  // namespace seedpin
