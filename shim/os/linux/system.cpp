#include "os/system.h"

#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "os/file.h"
#include "os/linux/syscall.h"

namespace seedpin::os {

File::File(const char* path, int flags)
    : fd_(static_cast<int>(raw(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600))) {}

File::~File() {
  if (fd_ >= 0) raw(SYS_close, fd_);
}

size_t read_at(int fd, size_t offset, void* buffer, size_t size) {
  return std::max(0L, raw(SYS_pread64, fd, buffer, size, offset));
}

void File::write_at(size_t offset, const void* buffer, size_t size) const {
  raw(SYS_pwrite64, fd_, buffer, size, offset);
}

pid_t process_id() { return static_cast<pid_t>(raw(SYS_getpid)); }
pid_t parent_process_id() { return static_cast<pid_t>(raw(SYS_getppid)); }
uid_t user_id() { return static_cast<uid_t>(raw(SYS_getuid)); }
gid_t group_id() { return static_cast<gid_t>(raw(SYS_getgid)); }
bool is_running(pid_t pid) { return raw(SYS_kill, pid, 0) != -ESRCH; }

void exit_now(int status) {
  while (true) raw(SYS_exit_group, status);
}

void nap(Nanos length) {
  const timespec time = to_timespec(length);
  raw(SYS_nanosleep, &time, nullptr);
}

Nanos read_kernel_clock(clockid_t clock) {
  timespec time{};
  raw(SYS_clock_gettime, clock, &time);
  return to_nanos(time);
}

void* reserve(size_t size) {
  const long address = raw(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address < 0) return nullptr;
  if (size > 1 << 20) raw(SYS_madvise, address, size, MADV_NOHUGEPAGE);
  return reinterpret_cast<void*>(address);
}

void unreserve(void* memory, size_t size) { raw(SYS_munmap, memory, size); }

std::array<uint64_t, 2> get_address_limits() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  raw(SYS_prlimit64, 0, RLIMIT_AS, nullptr, &limit);
  return {limit.rlim_cur, limit.rlim_max};
}

bool is_on_signal_stack() {
  stack_t stack{};
  return raw(SYS_sigaltstack, nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

void real_entropy(void* buffer, size_t size) {
  for (auto* out = static_cast<char*>(buffer); size > 0;) {
    long count = raw(SYS_getrandom, out, size, 0);
    if (count == -ENOSYS || count == -EPERM) {
      count = raw(SYS_read, File("/dev/urandom", O_RDONLY).fd(), out, size);
    }
    if (count == -EINTR) continue;
    // The callers cannot fail, and must not go on with a guessable secret.
    if (count <= 0) __builtin_trap();
    out += count;
    size -= static_cast<size_t>(count);
  }
}

bool is_writable(void* address) { return raw(SYS_getrandom, address, 1, GRND_NONBLOCK) != -EFAULT; }

void write_error(Text text) { raw(SYS_write, STDERR_FILENO, text.data(), text.size()); }

void working_folder(Path& out) {
  out.clear();
  out.resize(get_descriptor_target(AT_FDCWD, out.data(), Path::capacity()));
}

void own_executable(Path& out) {
  const long size = raw(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", out.data(), Path::capacity());
  out.resize(size < 0 ? 0 : static_cast<size_t>(size));
}

size_t get_descriptor_target(int fd, char* out, size_t capacity) {
  const long size = fd == AT_FDCWD
                        ? raw(SYS_getcwd, out, capacity) - 1
                        : read_link(descriptor_path(process_id(), fd).c_str(), out, capacity);
  return std::max(0L, size);
}

long read_link(const char* path, char* out, size_t room) {
  return raw(SYS_readlinkat, AT_FDCWD, path, out, room);
}

bool file_status(int folder, const char* path, int flags, struct stat& out) {
  return (path == nullptr ? raw(SYS_fstat, folder, &out)
                          : raw(SYS_newfstatat, folder, path, &out, flags)) == 0;
}

void make_directory(const char* path) { raw(SYS_mkdirat, AT_FDCWD, path, 0700); }

bool is_accessible(const char* path, int mode) {
  return raw(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

bool was_started_with(const char* variable) {
  return file_contains("/proc/self/environ", variable);
}

FixedText<48> descriptor_path(pid_t pid, int fd) {
  FixedText<48> path;
  path << "/proc/" << pid << "/fd/" << fd;
  return path;
}

}  // namespace seedpin::os
