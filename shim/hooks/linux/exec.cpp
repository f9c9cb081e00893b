// The rest of the exec and posix_spawn families, which reach the first two inside libc.

#include "hooks/linux/exec.h"

#include <alloca.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>

#include "core/variables.h"
#include "hooks/exec.h"
#include "os/hook.h"
#include "os/preload.h"
#include "os/system.h"

namespace seedpin {
namespace {

// libc still does its own search. This one only says which file to look at.
template <class Start>
int launch_from_path(Launch::Kind kind, const Command& command, Start start) {
  if (command.name == nullptr || !engage()) return start(command);
  const char* search_path = find_variable(environ, "PATH").begin();
  return with_path([&](auto& path) { os::find_program(command.name, search_path, path); },
                   [&](const char* path) { return launch(kind, path, command, start); });
}

// Calls `exec` with the arguments as a vector, leaving `list` just past them.
template <class Exec>
int with_vector(const char* first, va_list& list, Exec exec) {
  size_t count = 1;
  va_list copy;
  va_copy(copy, list);
  for (const char* argument = first; argument != nullptr; argument = va_arg(copy, const char*)) {
    ++count;
  }
  va_end(copy);
  auto** arguments = static_cast<const char**>(alloca(count * sizeof(char*)));
  for (size_t i = 0; i < count; ++i) arguments[i] = i == 0 ? first : va_arg(list, const char*);
  return exec(const_cast<Vector>(arguments));
}

}  // namespace

SEEDPIN_HOOK(int, execvpe, const char* name, Vector arguments, Vector environment) {
  return launch_from_path(Launch::Kind::exec, {name, arguments, environment},
                          [](const Command& pinned) {
                            return real_execvpe(pinned.name, pinned.arguments, pinned.environment);
                          });
}

SEEDPIN_HOOK(int, execv, const char* path, Vector arguments) {
  return engage() ? pinned_execve(path, arguments, environ) : real_execv(path, arguments);
}

SEEDPIN_HOOK(int, execvp, const char* name, Vector arguments) {
  return engage() ? hook_execvpe(name, arguments, environ) : real_execvp(name, arguments);
}

SEEDPIN_HOOK(int, fexecve, int fd, Vector arguments, Vector environment) {
  return launch(Launch::Kind::exec_descriptor, os::descriptor_path(os::process_id(), fd).c_str(),
                {nullptr, arguments, environment}, [=](const Command& pinned) {
                  return real_fexecve(fd, arguments, pinned.environment);
                });
}

SEEDPIN_HOOK(int, execveat, int dirfd, const char* name, Vector arguments, Vector environment,
             int flags) {
  return with_path_at(dirfd, name, [=](const char* path) {
    return launch(Launch::Kind::exec_descriptor, path, {name, arguments, environment},
                  [=](const Command& pinned) {
                    return real_execveat(dirfd, name, arguments, pinned.environment, flags);
                  });
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEEDPIN_EXECL_HOOK(name, call)                                                   \
  SEEDPIN_DEFINE(int, name, const char* path, const char* first, ...) {                  \
    va_list list;                                                                        \
    va_start(list, first);                                                               \
    const int result = with_vector(first, list, [&](Vector arguments) { return call; }); \
    va_end(list);                                                                        \
    return result;                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

SEEDPIN_EXECL_HOOK(execl, hook_execv(path, arguments))
SEEDPIN_EXECL_HOOK(execlp, hook_execvp(path, arguments))
SEEDPIN_EXECL_HOOK(execle, pinned_execve(path, arguments, va_arg(list, Vector)))

SEEDPIN_HOOK(int, posix_spawnp, pid_t* pid, const char* name,
             const posix_spawn_file_actions_t* actions, const posix_spawnattr_t* attributes,
             Vector arguments, Vector environment) {
  return launch_from_path(Launch::Kind::spawn, {name, arguments, environment},
                          [=](const Command& pinned) {
                            return real_posix_spawnp(pid, pinned.name, actions, attributes,
                                                     pinned.arguments, pinned.environment);
                          });
}

}  // namespace seedpin
