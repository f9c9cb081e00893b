// Remembers what each descriptor is, so that reads and writes of ordinary files cost one load.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "os/descriptors.h"

namespace seedpin::descriptors {

struct alignas(4) Description {
  os::FileKind kind = os::FileKind::closed;
  uint16_t channel = 0;
};

// Higher descriptors are looked at anew on each call.
extern constinit std::array<std::atomic<Description>, 65536> known;

inline bool is_plain(int fd) {
  return static_cast<unsigned>(fd) < known.size() &&
         known[fd].load(std::memory_order_relaxed).kind == os::FileKind::plain;
}

Description describe(int fd);

// The program has just looked for itself, which saves looking again.
void saw_plain_file(int fd);

// `fd` is connecting to a server outside the run. That is a contact only once it succeeds.
void expect_external_server(int fd);

// The end of a pipe or socket wakes its reader, and so carries time.
void send_end_of_file(int fd);

// The number now means something else, or nothing. Both return it.
int forget(int fd);
int opened(int fd);
void forget_range(unsigned first, unsigned last);

// Without `seedpin run`, the first process holds the run's state open, and must not close it.
// That descriptor, or -1.
int reserved();

// What to close in place of `fd`: a bad descriptor for the reserved one, so that it looks closed.
int before_close(int fd);

// Calls `close_part(first, last)` for the parts of the range on either side of it.
template <class Close>
long close_around_reserved(unsigned first, unsigned last, Close close_part) {
  forget_range(first, last);
  const auto kept = static_cast<unsigned>(reserved());
  if (static_cast<int>(kept) < 0 || kept < first || kept > last) return close_part(first, last);
  const long result = kept > first ? close_part(first, kept - 1) : 0;
  return result == 0 && kept < last ? close_part(kept + 1, last) : result;
}

}  // namespace seedpin::descriptors
