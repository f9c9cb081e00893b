#include "trace/stacks.h"

#include <cerrno>
#include <utility>

#include "core/keys.h"
#include "os/platform.h"
#include "os/scratch.h"
#include "os/sections.h"
#include "os/symbols.h"
#include "os/system.h"

namespace seedpin::stacks {
namespace {

constexpr size_t most_own_frames = 8;

constinit std::atomic<int (*)(void**, int)> unwind = nullptr;
constinit thread_local bool is_busy = false;

template <class Item>
uint64_t hash_of(std::span<Item> items) {
  return hash({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

uint32_t module_of(TraceLog& log, os::Library library) {
  os::Scratch scratch;
  Path* const buffer = scratch.create<Path>();
  if (buffer == nullptr) return 0;
  Path& path = *buffer;
  if (library == os::Library::main_program()) {
    os::own_executable(path);
  } else if (!os::resolve(library.path(), path)) {
    return 0;
  }
  return log.modules.find_or_add(hash(path.text()), [&](auto& entry) { entry << path.text(); });
}

[[gnu::noinline]] uint32_t add(TraceLog& log, std::span<void*> addresses) {
  std::array<Frame, Stack::deepest> frames;
  uint32_t depth = 0;
  for (void* address : addresses) {
    const os::Library library = os::Library::containing(address);
    if (library == os::Library::seedpin() || depth == frames.size()) continue;
    // Code that was compiled at run time belongs to no file. The call is before its return address.
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - 1 - library.base();
    frames[depth++] =
        offset < 1 << 30 ? Frame{module_of(log, library), static_cast<uint32_t>(offset)} : Frame{};
  }
  return log.stacks.find_or_add(hash_of(std::span(frames).first(depth)), [&](Stack& stack) {
    stack.frames = frames;
    stack.depth = depth;
  });
}

}  // namespace

// Locally, since libunwind also exports the functions behind C++ exceptions.
void prepare() {
  if (void* library = os::load_library(os::unwinder_library)) {
    unwind = reinterpret_cast<int (*)(void**, int)>(os::find_in(library, os::unwinder_function));
  }
}

uint32_t current(TraceLog& log) {
  // The unwinder needs more stack than a signal handler may have.
  if (unwind == nullptr || os::is_on_signal_stack() || std::exchange(is_busy, true)) return 0;
  const int errno_before = errno;
  std::array<void*, Stack::deepest + most_own_frames> buffer{};
  const std::span addresses(buffer.data(),
                            std::max(0, unwind.load()(buffer.data(), buffer.size())));
  errno = errno_before;
  is_busy = false;

  SEEDPIN_TABLE static constinit std::array<std::atomic<uint64_t>, 4096> known;
  const uint64_t id = hash_of(addresses);
  std::atomic<uint64_t>& slot = known[id % known.size()];
  uint64_t entry = slot;
  if (entry >> 24 != id >> 24) slot = entry = id >> 24 << 24 | add(log, addresses);
  return entry & 0xFFFFFF;
}

bool is_unwinding() { return is_busy; }

}  // namespace seedpin::stacks
