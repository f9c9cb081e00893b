// The system calls that seedpin makes for itself. They go straight to the kernel: no hook or
// sanitizer sees them, errno is untouched, and none is a cancellation point.
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <cstddef>

#include "core/nanos.h"
#include "core/text.h"
#include "os/platform.h"

namespace seedpin::os {

pid_t process_id();
pid_t parent_process_id();
uid_t user_id();
gid_t group_id();
bool is_running(pid_t pid);
[[noreturn]] void exit_now(int status);

void nap(Nanos length);
// The kernel's answer, whatever is preloaded. The library has the faster `real_time`.
Nanos read_kernel_clock(clockid_t clock);
// The time that the kernel would give a file now. It may lag the wall clock by some milliseconds.
inline Nanos read_file_clock() { return read_kernel_clock(file_clock); }
// Zeros that cost nothing until they are touched. Null if there is no room.
void* reserve(size_t size);
void unreserve(void* memory, size_t size);
void real_entropy(void* buffer, size_t size);

// Whether the kernel could store a byte there. It may overwrite that byte.
bool is_writable(void* address);

// The soft and the hard RLIMIT_AS.
std::array<uint64_t, 2> get_address_limits();
bool is_on_signal_stack();

void write_error(Text text);

// Each leaves `out` empty on failure.
void working_folder(Path& out);
void own_executable(Path& out);

// The length of the path that `fd` was opened by, where `fd` may be AT_FDCWD. Zero on failure.
size_t get_descriptor_target(int fd, char* out, size_t capacity);
// The target's length, or a negative errno.
long read_link(const char* path, char* out, size_t room);
// Like realpath. False if there is no such file.
bool resolve(const char* path, Path& out);

// A null `path` means `folder` itself.
bool file_status(int folder, const char* path, int flags, struct stat& out);
bool is_regular_file(const char* path);
bool file_contains(const char* path, Text part);
void make_directory(const char* path);
bool is_accessible(const char* path, int mode);

// The nearest folder with .git at or above the working folder, or else the working folder.
void find_project_root(Path& out);

// Even if it has since been taken out of `environ`.
bool was_started_with(const char* variable);

// A path that opens whatever descriptor `fd` of process `pid` refers to.
FixedText<48> descriptor_path(pid_t pid, int fd);

}  // namespace seedpin::os
