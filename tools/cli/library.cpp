#include "cli/library.h"

#include <dlfcn.h>

#include <csignal>

#include "cli/console.h"
#include "cli/format.h"
#include "cli/pin.h"
#include "os/preload.h"
#include "os/system.h"

namespace seedpin {

namespace {

// This program is in bin, or in lib/seedpin.
std::filesystem::path library_folder() {
  Path executable;
  os::own_executable(executable);
  if (executable.text().empty()) throw Refusal("cannot find its own executable: is /proc mounted?");
  const std::filesystem::path above =
      std::filesystem::path(executable.text()).parent_path().parent_path();
  return base_name(executable.text()).starts_with("seedpin-") && above.filename() == "lib"
             ? above
             : above / "lib";
}

// A damaged library can crash whoever opens it. A child to try it in would double a run's cost.
void require_loading(const std::filesystem::path& library) {
  const std::string problem =
      format_text("the library {} cannot be loaded: ", printable(library.native()));
  static std::string last_words;
  last_words = "seedpin: " + problem + "it crashed the loader\n";
  struct sigaction on_crash{};
  on_crash.sa_handler = [](int) {
    os::write_error(last_words);
    os::exit_now(status_refused);
  };
  constexpr std::array crashes{SIGBUS, SIGSEGV, SIGILL};
  std::array<struct sigaction, crashes.size()> before{};
  for (size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &on_crash, &before[i]);
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const bool is_ours = handle != nullptr && dlsym(handle, "seedpin_control") != nullptr;
  for (size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &before[i], nullptr);
  if (is_ours) return;
  // musl has room for the library's thread-local storage only when it is preloaded.
  if (const Text cause = dlerror(); !contains(cause, "initial-exec TLS")) {
    throw Refusal(problem + printable(cause));
  }
}

}  // namespace

std::filesystem::path helper_program(const char* name) {
  return library_folder() / "seedpin" / name;
}

std::filesystem::path working_library() {
  std::filesystem::path library = library_folder() / os::library_name;
  if (!os::is_regular_file(library.c_str())) {
    throw Refusal(format_text("the library {} is missing; build or install it beside this command",
                              printable(library.native())));
  }

  require_loading(library);
  return library;
}

std::string preload_list(const std::filesystem::path& library) {
  Words entries;
  os::for_each_other_preload(environment_value(os::preload_variable),
                             [&](Text entry) { entries.emplace_back(entry); });
  if (!library.empty()) entries.push_back(library);
  return join_strings(entries, ":");
}

}  // namespace seedpin
