#include "os/system.h"

#include <crt_externs.h>
#include <libproc.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

#include <csignal>

#include "core/variables.h"
#include "os/file.h"
#include "os/macos/quietly.h"

namespace seedpin::os {

File::File(const char* path, int flags)
    : fd_(static_cast<int>(quietly(open$NOCANCEL, path, flags | O_CLOEXEC, 0600))) {}

File::~File() {
  if (fd_ >= 0) quietly(close$NOCANCEL, fd_);
}

size_t read_at(int fd, size_t offset, void* buffer, size_t size) {
  return std::max(0L, quietly(pread$NOCANCEL, fd, buffer, size, static_cast<off_t>(offset)));
}

void File::write_at(size_t offset, const void* buffer, size_t size) const {
  quietly(pwrite, fd_, buffer, size, static_cast<off_t>(offset));
}

pid_t process_id() { return getpid(); }
pid_t parent_process_id() { return getppid(); }
uid_t user_id() { return getuid(); }
gid_t group_id() { return getgid(); }
bool is_running(pid_t pid) { return quietly(kill, pid, 0) != -ESRCH; }
void exit_now(int status) { _exit(status); }

void nap(Nanos length) {
  const timespec time = to_timespec(length);
  quietly(nanosleep$NOCANCEL, &time, nullptr);
}

Nanos read_kernel_clock(clockid_t clock) {
  timespec time{};
  quietly(clock_gettime, clock, &time);
  return to_nanos(time);
}

void* reserve(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return memory != MAP_FAILED ? memory : nullptr;
}

void unreserve(void* memory, size_t size) { munmap(memory, size); }

// The kernel does not enforce this limit.
std::array<uint64_t, 2> get_address_limits() { return {UINT64_MAX, UINT64_MAX}; }

bool is_on_signal_stack() {
  stack_t stack{};
  return quietly(sigaltstack, nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

// Not arc4random, whose own generator may have been seeded through a hook.
void real_entropy(void* buffer, size_t size) {
  constexpr size_t largest_request = 256;
  for (size_t done = 0; done < size; done += largest_request) {
    if (quietly(getentropy, static_cast<char*>(buffer) + done,
                std::min(size - done, largest_request)) != 0) {
      __builtin_trap();
    }
  }
}

bool is_writable(void* address) { return quietly(getentropy, address, 1) != -EFAULT; }

void write_error(Text text) { quietly(write$NOCANCEL, STDERR_FILENO, text.data(), text.size()); }

size_t get_descriptor_target(int fd, char* out, size_t capacity) {
  const File directory(fd == AT_FDCWD ? "." : "", O_RDONLY);
  if (fd == AT_FDCWD) fd = directory.fd();
  std::array<char, MAXPATHLEN> path{};
  return quietly(fcntl, fd, F_GETPATH, path.data()) == 0 ? Text(path.data()).copy(out, capacity)
                                                         : 0;
}

void working_folder(Path& out) {
  out.clear();
  out.resize(get_descriptor_target(AT_FDCWD, out.data(), Path::capacity()));
}

void own_executable(Path& out) {
  out.resize(std::max(0L, quietly(proc_pidpath, getpid(), out.data(), Path::capacity())));
}

long read_link(const char* path, char* out, size_t room) {
  return quietly(readlink, path, out, room);
}

bool file_status(int folder, const char* path, int flags, struct stat& out) {
  return (path == nullptr ? quietly(fstat, folder, &out)
                          : quietly(fstatat, folder, path, &out, flags)) == 0;
}

void make_directory(const char* path) { quietly(mkdir, path, 0700); }

bool is_accessible(const char* path, int mode) { return quietly(access, path, mode) == 0; }

bool was_started_with(const char* variable) {
  return !find_variable(*_NSGetArgv() + *_NSGetArgc() + 1, variable).empty();
}

// It leads there only in the process itself.
FixedText<48> descriptor_path(pid_t /*pid*/, int fd) {
  FixedText<48> path("/dev/fd/");
  return path << fd;
}

}  // namespace seedpin::os
