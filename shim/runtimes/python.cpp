// CPython's threads pass the GIL around whenever they like. If time went with it, or its timed
// waits counted, any background thread would move the clock. The GIL lives inside _PyRuntime.

#include "runtimes/python.h"

#include "os/startup.h"
#include "runtimes/runtimes.h"
#include "state/test_scopes.h"
#include "state/wakeups.h"

namespace seedpin::runtimes {
namespace {

constinit std::optional<os::Library> python_library;

bool starts_pytest(Text argument) {
  const Text name = base_name(argument);
  return name.starts_with("pytest") || name.starts_with("py.test") || name == "-mpytest";
}

void adapt_python(os::Library library) {
  const os::Symbol runtime = library.find("_PyRuntime");
  if (!runtime) return;
  wakeups::objects.ignored = runtime;
  python_library = library;
  process.is_python = true;
}

// pytest loads the plug-ins of every package on the path, and xdist hands its path to its workers.
const char* python_path(const char* value) {
  if (!process.family.text().starts_with("py") || !test_scopes::are_wanted() ||
      std::ranges::none_of(os::start_vectors().arguments, starts_pytest)) {
    return value;
  }
  Path package;
  if (!find_companion("plugins/pytest.zip", package) || contains(package.text(), ":")) {
    note(Gap::unknown_runner, "pytest");
    return value;
  }
  StartupValue& path = startup_value();
  if (value != nullptr && *value != '\0') path << value << ":";
  path << package.text();
  return path.overflowed() ? value : path.c_str();
}

}  // namespace

os::Symbol find_python_symbol(Text name) {
  return python_library ? python_library->find(name) : os::Symbol{};
}

SEEDPIN_RUNTIME{.adapt = adapt_python, .variable = "PYTHONPATH", .answer = python_path};

}  // namespace seedpin::runtimes
