#include "state/program.h"

#include "os/startup.h"
#include "os/system.h"
#include "state/process.h"

namespace seedpin {

namespace {

// For a script the kernel puts the interpreter first, then its option if any, then the script.
void find_executable(Arguments arguments, Path& out) {
  const char* path = os::executed_path();
  for (size_t i = 1; path != nullptr && i < std::min<size_t>(arguments.size(), 3); ++i) {
    if (Text(arguments[i]) == path && contains(arguments[0], "/")) path = arguments[0];
  }
  if (path == nullptr || !os::resolve(path, out)) os::own_executable(out);
}

}  // namespace

Program::Program(Arguments arguments)
    : names_(find_names(arguments)),
      invocation_{.root = process.root,
                  .executable = family_.empty() ? executable_.text() : family_,
                  .script = script_path_.text(),
                  .arguments = operands_,
                  .pid = static_cast<uint64_t>(process.pid),
                  .parent_pid = static_cast<uint64_t>(os::parent_process_id())} {}

ProgramNames Program::find_names(Arguments arguments) {
  const Text typed = arguments.empty() ? "" : arguments[0];
  operands_ = arguments.subspan(arguments.empty() ? 0 : 1);
  find_executable(arguments, executable_);

  family_ = interpreter_family(base_name(executable_.text()));
  if (!family_.empty()) script_ = find_script(family_, operands_, os::is_regular_file);
  if (script_.name != nullptr && !(script_.is_file && os::resolve(script_.name, script_path_))) {
    script_path_.clear();
    script_path_ << script_.name;
  }
  // `go test` builds each package's tests in a temporary folder, and runs them in the package's
  // own.
  if (is_temporary_go_test()) {
    os::working_folder(script_path_);
    script_path_ << "/";
  }
  operands_ = operands_.subspan(script_.end);
  return {
      {script_.name != nullptr ? script_.name : "", script_path_.text(), typed, executable_.text()},
      operands_};
}

Text Program::name() const {
  return base_name(script_.name != nullptr ? script_.name : executable_.text());
}

Launcher Program::launcher() const {
  return family_ == "sh" && script_.is_inline ? Launcher::shell : names_.launcher();
}

bool Program::is_build_step() const {
  return launcher() == Launcher::scheduler || names_.is_build_tool() ||
         is_go_tool(executable_.text());
}

// The first argument keeps virtual environments and multi-call programs working, but a parent may
// put anything there.
Text Program::command(Arguments arguments) const {
  const Text typed = arguments.empty() ? "" : arguments[0];
  const bool is_path =
      contains(typed, "/") && (typed == os::executed_path() || os::is_regular_file(arguments[0]));
  const bool is_on_path = !contains(typed, "/") && !typed.empty() &&
                          base_name(executable_.text()).starts_with(typed) &&
                          !is_inside(executable_.text(), process.root);
  return is_path || is_on_path ? typed : executable_.text();
}

}  // namespace seedpin
