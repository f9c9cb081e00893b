// The parts of preload.h that are the same on every system.
#include <unistd.h>

#include "os/file.h"
#include "os/preload.h"
#include "os/system.h"

namespace seedpin::os {

namespace {

constexpr int deepest_script_nesting = 4;

bool changes_identity(const struct stat& status) {
  return ((status.st_mode & S_ISUID) != 0 && status.st_uid != user_id()) ||
         ((status.st_mode & S_ISGID) != 0 && status.st_gid != group_id());
}

}  // namespace

std::optional<Gap> obstacle_in(const char* path) {
  FixedText<256> interpreter;
  for (int depth = 0; depth <= deepest_script_nesting; ++depth) {
    struct stat status{};
    if (!file_status(AT_FDCWD, path, 0, status) || !S_ISREG(status.st_mode) ||
        (status.st_mode & 0111) == 0) {
      break;
    }
    const File file(path, O_RDONLY);
    const FileHead head(file);
    const std::optional<Shebang> line = shebang_in(head.text());
    if (!line) {
      return changes_identity(status) ? Gap::setuid
                                      : obstacle_in_binary(head, status, base_name(path));
    }
    interpreter.clear();
    path = (interpreter << line->interpreter).c_str();
  }
  return std::nullopt;
}

Arguments as_span(char* const* vector) {
  size_t count = 0;
  while (vector != nullptr && vector[count] != nullptr) ++count;
  return {vector, count};
}

Command Detour::take(const Command& command, const char** room) const {
  const Arguments given = as_span(command.arguments);
  const char** next = std::ranges::remove_copy(added, room, nullptr).out;
  *std::ranges::copy(given.subspan(std::min(dropped, given.size())), next).out = nullptr;
  return {program.c_str(), const_cast<char* const*>(room), command.environment};
}

void Approach::try_detour(const char* path, const char* library, const Command& command,
                          Detour& storage) {
  if (gap) find_detour(path, *gap, library, command, storage);
  if (!storage) return;
  detour = &storage;
  if (!storage.pins_only_children) gap.reset();
}

bool Approach::accepts_library() const {
  return detour != nullptr || (gap != Gap::other_libc && gap != Gap::other_architecture &&
                               gap != Gap::protected_program);
}

bool find_companion(const char* library, Text name, Path& out) {
  if (!resolve(library, out)) return false;
  out.resize(out.text().size() - base_name(out.text()).size());
  return is_accessible((out << "seedpin/" << name).c_str(), R_OK);
}

}  // namespace seedpin::os
