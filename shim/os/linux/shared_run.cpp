#include "os/shared_run.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "os/file.h"
#include "os/linux/syscall.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

// Above the numbers that shells and tests pick for themselves.
constexpr int out_of_the_way = 500;

void* map(int fd, size_t size) {
  const int flags = MAP_SHARED | MAP_NORESERVE | (fd < 0 ? MAP_ANONYMOUS : 0);
  const long address = raw(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE, flags, fd, 0);
  return address < 0 ? nullptr : reinterpret_cast<void*>(address);
}

// Growing a file past this limit would raise SIGXFSZ.
bool may_size_file(size_t size) {
  rlimit limit{};
  return raw(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit) != 0 || limit.rlim_cur >= size;
}

int create_file(size_t size) {
  if (!may_size_file(size)) return -1;
  const long low = raw(SYS_memfd_create, "seedpin", MFD_CLOEXEC);
  if (low < 0) return -1;
  long high = raw(SYS_fcntl, low, F_DUPFD_CLOEXEC, out_of_the_way);
  if (high < 0) high = raw(SYS_fcntl, low, F_DUPFD_CLOEXEC, 10);
  raw(SYS_fchmod, low, 0600);
  const bool sized = raw(SYS_ftruncate, low, size) == 0;
  raw(SYS_close, low);
  if (!sized) raw(SYS_close, high);
  return sized ? static_cast<int>(high) : -1;
}

// The descriptor may since have become a file of the program's own. And a process that has just
// changed its user may be able to open it, although the program it is about to run will not.
bool holds_run(int folder, const char* path, const RunAddress& address, size_t size) {
  struct stat status{};
  return file_status(folder, path, 0, status) && status.st_ino == address.inode &&
         std::cmp_equal(status.st_size, size) && status.st_nlink == 0 &&
         status.st_uid == raw(SYS_geteuid);
}

}  // namespace

void* create_shared(RunAddress& address, size_t size) {
  const int fd = create_file(size);
  struct stat status{};
  address = file_status(fd, nullptr, 0, status) ? RunAddress{process_id(), fd, status.st_ino}
                                                : RunAddress{};
  return map(fd, size);
}

void release_shared(void* memory, const RunAddress& address, size_t size) {
  raw(SYS_munmap, memory, size);
  if (address.pid != 0) raw(SYS_close, address.descriptor);
}

bool can_attach(const RunAddress& address, size_t size) {
  return address.pid != 0 &&
         holds_run(AT_FDCWD, descriptor_path(address.pid, address.descriptor).c_str(), address,
                   size);
}

void* attach_shared(const RunAddress& address, size_t size) {
  if (address.pid == 0) return nullptr;
  const File file(descriptor_path(address.pid, address.descriptor).c_str(),
                  O_RDWR | O_NONBLOCK | O_NOCTTY);
  return file && holds_run(file.fd(), nullptr, address, size) ? map(file.fd(), size) : nullptr;
}

void keep_across_exec(const RunAddress& address, bool keep) {
  raw(SYS_fcntl, address.descriptor, F_SETFD, keep ? 0 : FD_CLOEXEC);
}

// The word becomes a robust futex that this thread holds.
bool supervise(RunState& run) {
  static_assert(RunState::ended == FUTEX_OWNER_DIED);
  static robust_list entry;
  static robust_list_head head;
  entry.next = &head.list;
  head.list.next = &entry;
  head.futex_offset = as_register(&run.supervisor) - as_register(&entry);
  run.supervisor = static_cast<uint32_t>(raw(SYS_gettid));
  return raw(SYS_set_robust_list, &head, sizeof head) == 0;
}

}  // namespace seedpin::os
