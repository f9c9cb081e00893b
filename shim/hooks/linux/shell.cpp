// system and popen. libc's own start the shell from inside, with no way to pass it the pin.

#include "hooks/linux/shell.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "os/hook.h"
#include "os/sections.h"
#include "os/system.h"
#include "state/thread.h"

namespace seedpin {
namespace {

// Neither function is safe in a signal handler, so here alone a hook may lock. It holds a pid
// so that a fork does not inherit it locked.
class ShellLock {
 public:
  ShellLock() {
    SEEDPIN_LIBC(pthread_setcancelstate)(PTHREAD_CANCEL_DISABLE, &cancel_state_);
    const pid_t pid = os::process_id();
    while (holder.exchange(pid) == pid) os::nap(50 * microsecond);
  }
  ShellLock(const ShellLock&) = delete;
  ShellLock& operator=(const ShellLock&) = delete;
  ~ShellLock() {
    holder = 0;
    SEEDPIN_LIBC(pthread_setcancelstate)(cancel_state_, nullptr);
  }

 private:
  static inline constinit std::atomic<pid_t> holder = 0;
  int cancel_state_ = 0;
};

int spawn_shell(pid_t& pid, const char* command, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes) {
  const std::array<const char*, 4> arguments{"sh", "-c", command, nullptr};
  return ::posix_spawn(&pid, "/bin/sh", actions, attributes,
                       const_cast<char* const*>(arguments.data()), environ);
}

// While any `system` waits, interrupts from the terminal are for its command alone.
constexpr std::array terminal_signals{SIGINT, SIGQUIT};
constinit std::array<struct sigaction, terminal_signals.size()> saved_actions{};
constinit int waiting_calls = 0;

// Returns those that the command must have reset.
sigset_t ignore_terminal_signals() {
  const ShellLock lock;
  struct sigaction ignore{};
  ignore.sa_handler = SIG_IGN;
  sigset_t to_reset{};
  for (size_t i = 0; i < terminal_signals.size(); ++i) {
    if (waiting_calls == 0) {
      SEEDPIN_LIBC(sigaction)(terminal_signals[i], &ignore, &saved_actions[i]);
    }
    if (saved_actions[i].sa_handler != SIG_IGN) {
      SEEDPIN_LIBC(sigaddset)(&to_reset, terminal_signals[i]);
    }
  }
  ++waiting_calls;
  return to_reset;
}

// Also runs if the thread is cancelled, and then the command is still running.
void finish_system(void* running) {
  if (const pid_t pid = *static_cast<pid_t*>(running); pid != 0) {
    ::kill(pid, SIGKILL);
    wait_for_command(pid);
  }
  const ShellLock lock;
  if (--waiting_calls != 0) return;
  for (size_t i = 0; i < terminal_signals.size(); ++i) {
    SEEDPIN_LIBC(sigaction)(terminal_signals[i], &saved_actions[i], nullptr);
  }
}

int run_command(const char* command, pid_t& running, const sigset_t& to_reset,
                const sigset_t& mask) {
  posix_spawnattr_t attributes;
  SEEDPIN_LIBC(posix_spawnattr_init)(&attributes);
  SEEDPIN_LIBC(posix_spawnattr_setsigmask)(&attributes, &mask);
  SEEDPIN_LIBC(posix_spawnattr_setsigdefault)(&attributes, &to_reset);
  SEEDPIN_LIBC(posix_spawnattr_setflags)
  (&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  if (const int error = spawn_shell(running, command, nullptr, &attributes)) {
    errno = error;
    return os::exited_with(127);
  }
  const int status = wait_for_command(running);
  running = 0;
  return status;
}

// The command behind each descriptor that popen has returned. Higher ones are left to libc.
SEEDPIN_TABLE constinit std::array<std::atomic<pid_t>, 1024> commands;
constinit std::atomic<bool> any_commands = false;

int connect_command(pid_t& pid, const char* command, int its_end, int its_number) {
  posix_spawn_file_actions_t actions;
  SEEDPIN_LIBC(posix_spawn_file_actions_init)(&actions);
  SEEDPIN_LIBC(posix_spawn_file_actions_adddup2)(&actions, its_end, its_number);
  // An earlier command must see the end of its input when its own stream is closed.
  for (int fd = 0; std::cmp_less(fd, commands.size()); ++fd) {
    if (commands[fd] != 0 && fd != its_number) {
      SEEDPIN_LIBC(posix_spawn_file_actions_addclose)(&actions, fd);
    }
  }
  const int error = spawn_shell(pid, command, &actions, nullptr);
  SEEDPIN_LIBC(posix_spawn_file_actions_destroy)(&actions);
  return error;
}

}  // namespace

pid_t take_command_on(int fd) {
  return any_commands && static_cast<unsigned>(fd) < commands.size() ? commands[fd].exchange(0) : 0;
}

int wait_for_command(pid_t pid) {
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) return -1;
  }
  return status;
}

SEEDPIN_HOOK(int, system, const char* command) {
  if (command == nullptr || !engage()) return real_system(command);
  const sigset_t to_reset = ignore_terminal_signals();
  sigset_t child_signal{};
  sigset_t mask{};
  SEEDPIN_LIBC(sigaddset)(&child_signal, SIGCHLD);
  SEEDPIN_LIBC(sigprocmask)(SIG_BLOCK, &child_signal, &mask);

  pid_t running = 0;
  int status = 0;
  pthread_cleanup_push(finish_system, &running);
  status = run_command(command, running, to_reset, mask);
  pthread_cleanup_pop(1);
  SEEDPIN_LIBC(sigprocmask)(SIG_SETMASK, &mask, nullptr);
  return status;
}

SEEDPIN_HOOK(FILE*, popen, const char* command, const char* mode) {
  const Text letters = mode != nullptr ? mode : "";
  const bool reads = contains(letters, "r");
  const bool is_valid =
      reads != contains(letters, "w") && letters.find_first_not_of("rwe") == Text::npos;
  std::array<int, 2> ends{};
  if (command == nullptr || !is_valid || !engage() ||
      SEEDPIN_LIBC(pipe2)(ends.data(), O_CLOEXEC) != 0) {
    return real_popen(command, mode);
  }
  const int own_end = ends[reads ? 0 : 1];
  const int its_end = ends[reads ? 1 : 0];
  FILE* stream =
      std::cmp_less(own_end, commands.size()) ? ::fdopen(own_end, reads ? "r" : "w") : nullptr;
  if (stream == nullptr) {
    for (const int end : ends) ::close(end);
    return real_popen(command, mode);
  }

  const ShellLock lock;
  pid_t pid = 0;
  const int error = connect_command(pid, command, its_end, reads ? STDOUT_FILENO : STDIN_FILENO);
  ::close(its_end);
  if (error != 0) {
    ::fclose(stream);
    errno = error;
    return nullptr;
  }
  any_commands = true;
  commands[own_end] = pid;
  if (!contains(letters, "e")) SEEDPIN_LIBC(fcntl)(own_end, F_SETFD, 0);
  return stream;
}

}  // namespace seedpin
