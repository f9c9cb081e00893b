// AddressSanitizer.

#include "os/hook.h"
#include "runtimes/runtimes.h"
#include "state/process.h"

namespace seedpin {
namespace {

// A hook that answers a call itself never reaches the sanitizer's interceptor. Unlike the
// sanitizer's other checks, its memset may be called before it has started.
void adapt_address_sanitizer(os::Library library) {
  if (const os::Symbol checked_memset = library.find("__asan_memset")) {
    process.checked_memset = checked_memset.as<void*(void*, int, size_t)>();
  }
}

}  // namespace

SEEDPIN_RUNTIME{.adapt = adapt_address_sanitizer};

// GCC's runtime refuses to start unless it is the first library loaded.
SEEDPIN_DEFINE(const char*, __asan_default_options, void) { return "verify_asan_link_order=0"; }

}  // namespace seedpin
