// Resource limits.

#include "os/hook.h"
#include "state/address_limit.h"

namespace seedpin {

// rlimit and rlimit64 are the same on every supported architecture.
#define SEEDPIN_LIMIT_HOOKS(wide)                                                               \
  SEEDPIN_HOOK(int, getrlimit##wide, int resource, rlimit* limit) {                             \
    return address_limit::exchange(resource, nullptr, limit, [=](const rlimit*, rlimit* out) {  \
      return real_getrlimit##wide(resource, out);                                               \
    });                                                                                         \
  }                                                                                             \
  SEEDPIN_HOOK(int, setrlimit##wide, int resource, const rlimit* limit) {                       \
    return address_limit::exchange(resource, limit, nullptr, [=](const rlimit* in, rlimit*) {   \
      return real_setrlimit##wide(resource, in);                                                \
    });                                                                                         \
  }                                                                                             \
  SEEDPIN_HOOK(int, prlimit##wide, pid_t pid, int resource, const rlimit* limit, rlimit* old) { \
    return address_limit::exchange(resource, limit, old, [=](const rlimit* in, rlimit* out) {   \
      return real_prlimit##wide(pid, resource, in, out);                                        \
    });                                                                                         \
  }

SEEDPIN_EACH_WIDTH(SEEDPIN_LIMIT_HOOKS)

}  // namespace seedpin
