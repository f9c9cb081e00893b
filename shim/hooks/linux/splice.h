// What all copies inside the kernel have in common.
#pragma once

#include "state/entropy.h"
#include "state/transfers.h"

namespace seedpin {

// It may copy less than `size`, as these calls do.
ssize_t copy_seeded_bytes(int to, size_t size);

template <class Call>
ssize_t copy_between(int from, int to, size_t size, Call real) {
  const bool is_random =
      descriptors::describe(from).kind == os::FileKind::random_device && entropy::is_seeded();
  return transfers::write_parts(to, {}, [&] {
    return is_random ? copy_seeded_bytes(to, size) : transfers::read_parts(from, {}, real);
  });
}

}  // namespace seedpin
