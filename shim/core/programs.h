// What seedpin knows about programs by their names.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/text.h"

namespace seedpin {

using Arguments = std::span<const char* const>;

// A launcher only starts other programs, which get the streams they would have had alone.
enum class Launcher : uint8_t {
  none,
  wrapper,    // Runs one command: env, gdb, timeout.
  shell,      // sh -c
  runner,     // Runs a project's commands in a fixed order: npm, cargo.
  scheduler,  // Runs commands in any order: make, ctest.
};

// What an interpreter was asked to run.
struct Script {
  const char* name = nullptr;  // Null for inline code and for standard input.
  bool is_file = false;        // Otherwise a module, as in `python -m pytest`.
  bool is_inline = false;
  size_t end = 0;  // How many arguments lead up to and include the script.
};

// "python" for python3.11, "sh" for bash. Empty if the program is no interpreter.
Text interpreter_family(Text executable_name);

bool is_go_tool(Text executable);

// `arguments` leaves out the program's own name.
Script find_script(Text family, Arguments arguments, bool (*is_file)(const char*));

// A program under every name that a user might know it by: its executable and its script, each as
// typed and with links resolved.
class ProgramNames {
 public:
  ProgramNames(std::array<Text, 4> paths, Arguments arguments);

  Launcher launcher() const;
  bool compares_file_times() const;
  bool is_build_tool() const;
  bool is_valgrind() const;
  // The name under which it is a key generation tool, or nothing.
  Text get_key_tool() const;
  // The name under which the built-in table or `skip_list` leaves it unpinned, or nothing.
  Text skipped_as(Text skip_list, bool makes_real_key = false) const;

 private:
  bool uses_registry() const;
  Text name_in(Text table) const;
  Text name_like(Text pattern) const;

  std::array<Text, 4> names_;
  Arguments arguments_;
};

// As far as its path alone tells.
inline bool is_skipped_by_path(Text path, Text skip_list) {
  return !ProgramNames({path}, {}).skipped_as(skip_list).empty();
}

}  // namespace seedpin
