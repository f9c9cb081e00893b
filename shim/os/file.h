// A descriptor that seedpin holds for a moment.
#pragma once

#include <fcntl.h>

#include <cstddef>

namespace seedpin::os {

// How many bytes were read; none on failure.
size_t read_at(int fd, size_t offset, void* buffer, size_t size);

class File {
 public:
  File(const char* path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  explicit operator bool() const { return fd_ >= 0; }
  int fd() const { return fd_; }

  size_t read_at(size_t offset, void* buffer, size_t size) const {
    return os::read_at(fd_, offset, buffer, size);
  }
  void write_at(size_t offset, const void* buffer, size_t size) const;

 private:
  int fd_;
};

}  // namespace seedpin::os
