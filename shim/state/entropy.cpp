#include "state/entropy.h"

#include <pthread.h>

#include <cerrno>

#include "core/addresses.h"
#include "os/descriptors.h"
#include "os/hook.h"
#include "os/symbols.h"
#include "os/system.h"
#include "state/wall_clock.h"

namespace seedpin::entropy {

bool is_seeded_slowly() { return engage() && process.is_seeded && !run_has_ended(); }

bool is_writable_slowly(void* buffer, size_t size) {
  if (size == 0) return false;
  char* last = static_cast<char*>(buffer) + size - 1;
  const uintptr_t own_frame = page_of(__builtin_frame_address(0));
  const auto is_known = [&](void* byte) {
    return page_of(byte) == thread.writable_page || page_of(byte) == own_frame ||
           (thread.page_before_is_writable && page_of(byte) + 4096 == thread.writable_page);
  };
  if (!is_known(buffer) && !os::is_writable(buffer)) return false;
  if (page_of(last) != page_of(buffer) && !is_known(last) && !os::is_writable(last)) return false;
  if (page_of(last) != own_frame || thread.writable_page == 0) {
    thread.writable_page = page_of(last);
    thread.page_before_is_writable = page_of(buffer) + 4096 == page_of(last);
  }
  return true;
}

void test_cancel() { SEEDPIN_LIBC(pthread_testcancel)(); }

void fill_seeded_or_real(void* buffer, size_t size) {
  if (is_seeded()) return fill(buffer, size);
  check_output(buffer, size);
  os::real_entropy(buffer, size);
}

void seed_startup_bytes(void* bytes) {
  if (is_seeded()) stream_bytes(derive(process.key, Label::startup_bytes), 0, bytes, 16);
}

Uuid random_uuid() {
  Uuid uuid;
  fill_seeded_or_real(uuid.data(), uuid.size());
  uuid[6] = (uuid[6] & 0x0F) | 0x40;
  uuid[8] = (uuid[8] & 0x3F) | 0x80;
  return uuid;
}

bool watches_peers() { return is_seeded() || wall_clock::is_pinned(); }

void meet_public_peer() {
  if (!process.is_pinned()) return;
  process.clock_gate.close();
  process.left_pinned_clock = process.pins_wall_clock.exchange(false);
  process.entropy_gate.close();
  process.is_seeded = false;
  process.met_public_peer = true;
  note(Gap::public_peer);
  // GnuTLS seeds a generator for each thread once. This reseeds that of the calling thread.
  if (const os::Symbol refresh = os::find_next("gnutls_rnd_refresh")) {
    const int errno_before = errno;
    refresh.as<void()>()();
    errno = errno_before;
  }
}

void before_contacting(const sockaddr* address, socklen_t size) {
  if (watches_peers() && is_public(address, size)) meet_public_peer();
}

void check_inherited_sockets() {
  for (int fd = 0; fd < 256 && process.is_pinned(); ++fd) {
    if (os::has_public_peer(fd)) meet_public_peer();
  }
}

}  // namespace seedpin::entropy
