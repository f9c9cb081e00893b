// What pthread_cleanup_push calls. Imported, these would carry the version GLIBC_2.34, in which
// they moved into libc, and an older loader would refuse the library.

#include "os/hook.h"

#define SEEDPIN_FORWARD(name)                                                               \
  void forward##name(void* buffer) __asm__(#name);                                          \
  void forward##name(void* buffer) { seedpin::os::Original<void(void*), #name>{}(buffer); } \
  __asm__(".hidden " #name)

// NOLINTBEGIN(misc-use-internal-linkage): other object files call them by their symbols.
SEEDPIN_FORWARD(__pthread_register_cancel);
SEEDPIN_FORWARD(__pthread_unregister_cancel);
SEEDPIN_FORWARD(__pthread_unwind_next);
// NOLINTEND(misc-use-internal-linkage)
