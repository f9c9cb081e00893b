// Reads and writes: seeded bytes from the random devices, and time through pipes and sockets.
#pragma once

#include <sys/types.h>
#include <sys/uio.h>

#include <optional>
#include <span>

#include "clock/clock.h"
#include "state/descriptors.h"
#include "state/thread.h"

namespace seedpin::transfers {

using Buffers = std::span<const iovec>;

// Empty if the kernel will refuse them.
Buffers buffers(const iovec* first, long count);

std::optional<ssize_t> before_read(descriptors::Description file, Buffers buffers);
void after_read(int fd, descriptors::Description file, Buffers buffers, ssize_t result,
                bool may_block);
void before_write(descriptors::Description file);
void after_write(int fd, Buffers buffers, ssize_t result, bool may_block);

// Some socket has a timeout, so EAGAIN may mean that time has passed.
void saw_socket_timeout();

// Each frame that a system call returns through costs a mispredicted return, so these add none.
template <class Call>
[[gnu::always_inline]] inline ssize_t read_parts(int fd, Buffers buffers, Call real,
                                                 bool may_block = true) {
  const descriptors::Description file = descriptors::describe(fd);
  if (const std::optional<ssize_t> answer = before_read(file, buffers)) return *answer;
  const ssize_t result = real();
  after_read(fd, file, buffers, result, may_block);
  return result;
}

template <class Call>
[[gnu::always_inline]] inline ssize_t write_parts(int fd, Buffers buffers, Call real,
                                                  bool may_block = true) {
  clock::record_activity();
  before_write(descriptors::describe(fd));
  const ssize_t result = real();
  after_write(fd, buffers, result, may_block);
  return result;
}

template <class Call>
[[gnu::always_inline]] inline ssize_t read(int fd, void* buffer, size_t size, Call real,
                                           bool may_block = true) {
  if (descriptors::is_plain(fd)) [[likely]] {
    return real();
  }
  const iovec only{buffer, size};
  return read_parts(fd, {&only, 1}, real, may_block);
}

template <class Call>
[[gnu::always_inline]] inline ssize_t write(int fd, const void* buffer, size_t size, Call real,
                                            bool may_block = true) {
  clock::record_activity();
  if (descriptors::is_plain(fd)) [[likely]] {
    return real();
  }
  const iovec only{const_cast<void*>(buffer), size};
  return write_parts(fd, {&only, 1}, real, may_block);
}

}  // namespace seedpin::transfers
