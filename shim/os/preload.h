// How the library gets into a program, and when it cannot.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <optional>

#include "core/file_head.h"
#include "core/programs.h"
#include "core/run/notes.h"
#include "os/platform.h"  // IWYU pragma: export
#include "os/system.h"

namespace seedpin::os {

// The loader's list has no quoting.
constexpr bool can_be_listed(Text path) {
  return path.find_first_of(preload_separators) == Text::npos;
}

// Why the library would not be loaded into this program, following `#!` lines.
std::optional<Gap> obstacle_in(const char* path);
// Each system's part of that.
std::optional<Gap> obstacle_in_binary(const FileHead& file, const struct stat& status, Text name);

struct Command {
  const char* name;  // As the caller gave it.
  char* const* arguments;
  char* const* environment;
};

// Up to the null at its end.
Arguments as_span(char* const* vector);

// Another way to start a program, by which it is pinned after all.
struct Detour {
  Path program;
  // These go in front of its arguments, after the first `dropped` of those are taken away.
  std::array<const char*, 4> added{};
  size_t dropped = 0;
  bool pins_only_children = false;
  Path storage;

  explicit operator bool() const { return !program.text().empty(); }
  // How many pointers `take` needs for the new arguments.
  size_t room_for(const Command& command) const {
    return added.size() + as_span(command.arguments).size() + 1;
  }
  Command take(const Command& command, const char** room) const;
};

// For a program with this obstacle. `out` is left empty if there is none.
void find_detour(const char* path, Gap gap, const char* library, const Command& command,
                 Detour& out);

// How a program is to be started.
struct Approach {
  std::optional<Gap> gap;  // Why it will not be pinned.
  const Detour* detour = nullptr;

  // Closes the gap, if the system has a way. `storage` must outlive this object.
  void try_detour(const char* path, const char* library, const Command& command, Detour& storage);
  // Otherwise its loader complains about the library, or gives up.
  bool accepts_library() const;
};

// The path of a file in the folder beside the library. False if it cannot be read.
bool find_companion(const char* library, Text name, Path& out);

// The file that execvp would run, or `name` if there is none. `out` has overflowed if a
// candidate did not fit.
template <size_t Capacity>
void find_program(const char* name, const char* search_path, FixedText<Capacity>& out) {
  Text directories = search_path != nullptr ? search_path : "/bin:/usr/bin";
  for (bool has_more = !contains(name, "/"); has_more;) {
    const Text directory = directories.substr(0, directories.find(':'));
    has_more = directory.size() < directories.size();
    if (has_more) directories.remove_prefix(directory.size() + 1);
    out.clear();
    out << (directory.empty() ? "." : directory) << "/" << name;
    if (out.overflowed() && Capacity <= Path::capacity()) return;
    if (is_accessible(out.c_str(), X_OK) && is_regular_file(out.c_str())) return;
  }
  out.clear();
  out << name;
}

// Visits the entries of a preload list, except for any copy of this library.
template <class Visitor>
void for_each_other_preload(Text list, Visitor visit) {
  for (Text entry; !(entry = next_item(list, preload_separators)).empty();) {
    if (base_name(entry) != library_name) visit(entry);
  }
}

}  // namespace seedpin::os
