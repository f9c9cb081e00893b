// What Linux does in the kernel when a process ends takes another process here.
#pragma once

#include <sys/event.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace seedpin::os {

// Calls `action` with whichever of the two ends first, in a process that is no child of the caller.
template <class Action>
bool at_end_of(const std::array<pid_t, 2>& pids, Action action) {
  const pid_t middle = fork();
  if (middle != 0) return middle > 0 && (waitpid(middle, nullptr, 0) == middle || errno == ECHILD);
  if (fork() != 0) _exit(0);
  setsid();
  // It must not hold a pipe open.
  for (int fd = 0; fd < 1024; ++fd) close(fd);
  const int queue = kqueue();
  struct kevent event{};
  bool is_gone = false;
  for (size_t i = 0; i < pids.size() && !is_gone; ++i) {
    EV_SET(&event, pids[i], EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
    is_gone = kevent(queue, &event, 1, nullptr, 0, nullptr) != 0;
  }
  while (!is_gone && kevent(queue, nullptr, 0, &event, 1, nullptr) < 0 && errno == EINTR) continue;
  action(static_cast<pid_t>(event.ident));
  _exit(0);
}

}  // namespace seedpin::os
