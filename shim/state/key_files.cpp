#include "state/key_files.h"

#include <unistd.h>

#include <cerrno>

#include "core/key_tools.h"
#include "core/variables.h"
#include "os/system.h"
#include "state/process.h"

namespace seedpin {
namespace {

// Resolves the longest prefix of `path` that exists. False at a dangling symbolic link.
bool resolve_output(Text path, Path& out) {
  Path prefix(path);
  while (!os::resolve(prefix.text().empty() ? "." : prefix.c_str(), out)) {
    const Text name = base_name(prefix.text());
    char target = 0;
    if (prefix.text().empty() || name == ".." ||
        os::read_link(prefix.c_str(), &target, 1) != -ENOENT) {
      return false;
    }
    prefix.resize(prefix.text().size() - std::max<size_t>(name.size(), 1));
  }
  return true;
}

// Leaves `out` empty unless standard output is a regular file.
void find_standard_output(Path& out) {
  struct stat status{};
  const bool is_file =
      os::file_status(STDOUT_FILENO, nullptr, 0, status) && S_ISREG(status.st_mode);
  out.resize(is_file ? os::get_descriptor_target(STDOUT_FILENO, out.data(), Path::capacity()) : 0);
}

void resolve_directory(Text path, Path& out) {
  if (path.empty() || !resolve_output(path, out)) out.clear();
}

}  // namespace

[[gnu::noinline]] bool writes_lasting_key(Text tool, Arguments arguments,
                                          char* const* environment) {
  const KeyOutputs outputs = find_key_outputs(tool, arguments, environment);
  if (outputs.has_other_output) return true;
  Path home;
  Path temporary_directory;
  resolve_directory(find_variable(environment, "HOME"), home);
  const Text given_directory = find_variable(environment, "TMPDIR");
  resolve_directory(given_directory.empty() ? "/tmp" : given_directory, temporary_directory);

  Path output;
  const auto is_lasting = [&] {
    return !is_test_output(output.text(), process.root, temporary_directory.text(), home.text());
  };
  for (const Text path : std::span(outputs.paths).first(outputs.path_count)) {
    if (!resolve_output(path, output) || is_lasting()) return true;
  }
  if (!outputs.has_standard_output) return false;
  // Where a checkout serves as the home directory, as in some containers, the test's log is there.
  output.clear();
  if (home.text() == process.root &&
      os::is_accessible((output << process.root << "/.git").c_str(), F_OK)) {
    home.clear();
  }
  find_standard_output(output);
  return !output.text().empty() && is_lasting();
}

}  // namespace seedpin
