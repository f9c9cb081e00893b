// The parts of system.h that are the same on every system.
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "os/file.h"
#include "os/system.h"

namespace seedpin::os {

// /proc/self would do this in one call, but a process's first look there costs more than all these.
bool resolve(const char* path, Path& out) {
  constexpr int most_links = 40;
  // A link's target is read into the start, and then joins the unresolved `rest` at the end.
  std::array<char, 1024> buffer;
  out.clear();
  if (path[0] != '/') working_folder(out);
  if (out.text() == "/") out.clear();
  Text rest = path;
  int links = 0;
  for (Text part; !(part = next_item(rest, "/")).empty();) {
    const size_t parent = out.text().size();
    if (part == "..") out.resize(parent - std::min(parent, base_name(out.text()).size() + 1));
    if (part == "." || part == "..") continue;
    (out << "/") << part;
    const long result =
        read_link(out.c_str(), buffer.data(), buffer.size() - (links > 0 ? rest.size() : 0));
    if (result == -EINVAL) continue;
    const auto size = static_cast<size_t>(result);
    if (result <= 0 || size + rest.size() >= buffer.size() || ++links > most_links) return false;
    out.resize(buffer[0] == '/' ? 0 : parent);
    char* const start = buffer.data() + buffer.size() - rest.size() - size;
    std::memmove(start + size, rest.data(), rest.size());
    std::memmove(start, buffer.data(), size);
    rest = {start, size + rest.size()};
  }
  if (out.text().empty()) out << "/";
  return !out.overflowed();
}

bool is_regular_file(const char* path) {
  struct stat status{};
  return file_status(AT_FDCWD, path, 0, status) && S_ISREG(status.st_mode);
}

bool file_contains(const char* path, Text part) {
  const File file(path, O_RDONLY | O_NONBLOCK);
  std::array<char, 1024> block{};
  for (size_t offset = 0, size = block.size(); size == block.size(); offset += size - part.size()) {
    size = file.read_at(offset, block.data(), block.size());
    if (contains({block.data(), size}, part)) return true;
  }
  return false;
}

void find_project_root(Path& out) {
  working_folder(out);
  while (out.text().starts_with('/')) {
    const size_t size = out.text().size();
    const bool found = is_accessible((out << "/.git").c_str(), F_OK);
    out.resize(size);
    if (found) return;
    out.resize(out.text().rfind('/'));
  }
  working_folder(out);
}

}  // namespace seedpin::os
