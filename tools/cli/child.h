// A child process that shares seedpin's terminal and input, and gets the signals sent to seedpin.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <string>

namespace seedpin {

class Child {
 public:
  // Runs `body` in a new process. It either execs, or returns what went wrong.
  // Until then it may share this process's memory, and so its environment.
  explicit Child(const std::function<std::string()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  const std::string& complaint() const { return complaint_; }

  // Returns the wait status. Its own children, such as daemons, are not waited for.
  int wait();

 private:
  void restore_signals() const;

  pid_t pid_ = 0;
  std::string complaint_;
  sigset_t original_mask_{};
  struct sigaction original_child_action_{};
};

// Until the end of the file.
std::string read_all(int fd);

// Ends this process with the same status, or by the same signal.
[[noreturn]] void end_like(int wait_status);

}  // namespace seedpin
