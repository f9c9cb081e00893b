// macOS has neither anonymous files nor a way to another process's descriptors. So the memory is a
// file in a folder that only its user can enter, and each new run clears away those of dead ones.
#include "os/shared_run.h"

#include <dirent.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "os/file.h"
#include "os/macos/quietly.h"
#include "os/macos/watcher.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

using Name = FixedText<96>;

Name own_folder() {
  Name path("/private/tmp/seedpin-");
  return path << geteuid();
}

Name path_of(const RunAddress& address) {
  return own_folder() << "/" << address.pid << "-" << address.inode;
}

// Another user may have made it first.
bool prepare_folder() {
  struct stat status{};
  quietly(mkdir, own_folder().c_str(), 0700);
  if (!file_status(AT_FDCWD, own_folder().c_str(), AT_SYMLINK_NOFOLLOW, status) ||
      status.st_uid != geteuid() || status.st_mode != (S_IFDIR | 0700)) {
    return false;
  }
  DIR* folder = opendir(own_folder().c_str());
  if (folder == nullptr) return false;
  while (const dirent* entry = readdir(folder)) {
    const pid_t creator = std::atoi(entry->d_name);
    if (creator > 0 && !is_running(creator)) quietly(unlinkat, dirfd(folder), entry->d_name, 0);
  }
  closedir(folder);
  return true;
}

void* map(int fd, size_t size) {
  void* memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | (fd < 0 ? MAP_ANON : 0), fd, 0);
  return memory != MAP_FAILED ? memory : nullptr;
}

}  // namespace

void* create_shared(RunAddress& address, size_t size) {
  address = {process_id(), -1, 0};
  real_entropy(&address.inode, sizeof address.inode);
  const File file(prepare_folder() ? path_of(address).c_str() : "", O_RDWR | O_CREAT | O_EXCL);
  if (file && quietly(ftruncate, file.fd(), static_cast<off_t>(size)) == 0) {
    return map(file.fd(), size);
  }
  address = {};
  return map(-1, size);
}

void release_shared(void* memory, const RunAddress& address, size_t size) {
  munmap(memory, size);
  unlink(path_of(address).c_str());
}

bool can_attach(const RunAddress& address, size_t size) {
  struct stat status{};
  return address.pid != 0 &&
         file_status(AT_FDCWD, path_of(address).c_str(), AT_SYMLINK_NOFOLLOW, status) &&
         status.st_uid == geteuid() && static_cast<size_t>(status.st_size) == size;
}

void* attach_shared(const RunAddress& address, size_t size) {
  if (!can_attach(address, size)) return nullptr;
  const File file(path_of(address).c_str(), O_RDWR | O_NOFOLLOW);
  return file ? map(file.fd(), size) : nullptr;
}

void keep_across_exec(const RunAddress& /*address*/, bool /*keep*/) {}

bool supervise(RunState& run) {
  return at_end_of({process_id(), process_id()}, [&](pid_t) { run.supervisor |= RunState::ended; });
}

}  // namespace seedpin::os
