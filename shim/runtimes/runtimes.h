// Adapters for the runtimes and libraries that libc's hooks alone do not pin. Each file here
// enters its own, and the linker gathers them:
//
//   SEEDPIN_RUNTIME{.adapt = adapt_lua, .variable = "LUA_INIT*", .answer = lua_init};
#pragma once

#include "os/preload.h"
#include "os/symbols.h"

namespace seedpin::runtimes {

struct Runtime {
  // Is shown each library or program that has just been loaded, before its constructors run.
  void (*adapt)(os::Library library) = nullptr;

  // For a variable that the runtime reads as it starts, whose name may end in a wildcard.
  // `answer` is given the user's value, or null, and returns the one that the runtime should see.
  Text variable{};
  const char* (*answer)(const char* value) = nullptr;
};

// Each entry has its own name, since the adapters are compiled as one translation unit.
#define SEEDPIN_PASTE(prefix, number) prefix##number
#define SEEDPIN_NUMBERED(prefix, number) SEEDPIN_PASTE(prefix, number)
#define SEEDPIN_RUNTIME                                                                  \
  SEEDPIN_LIST_ENTRY("runtimes")                                                         \
  alignas(sizeof(void*)) static constinit ::seedpin::runtimes::Runtime SEEDPIN_NUMBERED( \
      entry_, __COUNTER__)

void adapt(os::Library library);

// Empty storage for an answer. A process is one runtime, so they can share it.
using StartupValue = FixedText<16 * Path::capacity()>;
StartupValue& startup_value();

inline bool find_companion(Text name, Path& out) {
  return os::find_companion(os::Library::seedpin().path(), name, out);
}

}  // namespace seedpin::runtimes
