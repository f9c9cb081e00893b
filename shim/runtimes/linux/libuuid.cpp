// libuuid mixes in pids, reseeds `random`, and keeps the time of its last UUID in a file.

#include "os/clocks.h"
#include "os/hook.h"
#include "os/symbols.h"
#include "state/entropy.h"
#include "state/wall_clock.h"

namespace seedpin {
namespace {

// Version 1, with a random node as RFC 4122 allows. Processes of a run see the same times, so each
// needs a node of its own.
void generate_from_time(unsigned char* out) {
  constexpr uint64_t from_1582_to_1970 = 0x01B21DD213814000;
  const Nanos now = wall_clock::is_pinned() ? wall_clock::read() : os::real_time(CLOCK_REALTIME);
  static constinit std::atomic<uint64_t> latest = 0;
  uint64_t stamp = 0;
  uint64_t previous = latest;
  do {
    stamp = std::max(static_cast<uint64_t>(now) / 100 + from_1582_to_1970, previous + 1);
  } while (!latest.compare_exchange_weak(previous, stamp));

  const uint64_t high = stamp << 32 | (stamp >> 16 & 0xFFFF0000) | 0x1000 | (stamp >> 48 & 0x0FFF);
  uint64_t low = derive(process.key, Label::uuid_node).low;
  if (!entropy::is_seeded()) entropy::fill_seeded_or_real(&low, sizeof low);
  low = (low >> 2 | uint64_t{1} << 63) | uint64_t{1} << 40;
  for (int i = 0; i < 8; ++i) {
    out[i] = static_cast<unsigned char>(high >> (56 - 8 * i));
    out[8 + i] = static_cast<unsigned char>(low >> (56 - 8 * i));
  }
}

// Looked up each time, because libuuid may be unloaded again.
os::Symbol original_unless(bool is_pinned, Text name) {
  return is_pinned ? os::Symbol{} : os::find_next(name);
}

// Projects have functions of their own by these names, so every argument register is passed on.
long generate_or_pass_on(Text name, unsigned char* out, long b, long c, long d, long e, long f) {
  const bool is_libuuid = os::next_library_with(name).find("uuid_unparse_lower").address != 0;
  const os::Symbol real = original_unless(is_libuuid && entropy::is_seeded(), name);
  if (real) return real.as<long(void*, long, long, long, long, long)>()(out, b, c, d, e, f);
  std::ranges::copy(entropy::random_uuid(), out);
  return 0;
}

}  // namespace

SEEDPIN_DEFINE(long, uuid_generate, unsigned char* out, long b, long c, long d, long e, long f) {
  return generate_or_pass_on("uuid_generate", out, b, c, d, e, f);
}

SEEDPIN_DEFINE(long, uuid_generate_random, unsigned char* out, long b, long c, long d, long e,
               long f) {
  return generate_or_pass_on("uuid_generate_random", out, b, c, d, e, f);
}

// Returns -1, "not guaranteed unique across the machine", as libuuid does without its daemon.
SEEDPIN_DEFINE(int, uuid_generate_time_safe, unsigned char* out) {
  const os::Symbol real =
      original_unless(entropy::is_seeded() || wall_clock::is_pinned(), "uuid_generate_time_safe");
  if (real) return real.as<int(unsigned char*)>()(out);
  generate_from_time(out);
  return -1;
}

SEEDPIN_DEFINE(void, uuid_generate_time, unsigned char* out) { hook_uuid_generate_time_safe(out); }

}  // namespace seedpin
