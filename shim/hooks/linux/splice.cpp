// Copies that the kernel makes without the program seeing the bytes.

#include "hooks/linux/splice.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "os/hook.h"

namespace seedpin {

[[gnu::noinline]] ssize_t copy_seeded_bytes(int to, size_t size) {
  std::array<char, 1024> bytes;
  size = std::min(size, bytes.size());
  entropy::fill(bytes.data(), size);
  return SEEDPIN_LIBC(write)(to, bytes.data(), size);
}

SEEDPIN_HOOK(ssize_t, sendfile, int to, int from, off_t* offset, size_t size) {
  return copy_between(from, to, size, [=] { return real_sendfile(to, from, offset, size); });
}

SEEDPIN_HOOK(ssize_t, sendfile64, int to, int from, off_t* offset, size_t size) {
  return copy_between(from, to, size, [=] { return real_sendfile64(to, from, offset, size); });
}

SEEDPIN_HOOK(ssize_t, splice, int from, off_t* from_offset, int to, off_t* to_offset, size_t size,
             unsigned flags) {
  const auto real = [=] { return real_splice(from, from_offset, to, to_offset, size, flags); };
  return to_offset != nullptr ? real() : copy_between(from, to, size, real);
}

}  // namespace seedpin
