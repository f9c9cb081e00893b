// Opens the hooks, and hears of each library that is loaded.
#include "hooks/libraries.h"

#include <mach-o/dyld.h>
#include <unistd.h>

#include "clock/clock.h"
#include "hooks/fork.h"
#include "os/hook.h"
#include "os/macos/image.h"
#include "state/thread.h"

namespace seedpin {
namespace {

// dyld calls it for those that are there already, too.
void image_added(const mach_header* header, intptr_t /*slide*/) {
  const os::Library library = os::Library::containing(header);
  if (!os::is_systems(library)) library_loaded(library);
}

[[gnu::constructor]] void listen() {
  if (!engage()) return;
  watch_forks();
  os::open_hooks([] { clock::record_activity(); });
  _dyld_register_func_for_add_image(image_added);
}

}  // namespace

// Since macOS 12 it is a fork that runs no handlers.
SEEDPIN_HOOK(pid_t, vfork, void) {
  return fork_with([] { return real_vfork(); });
}

}  // namespace seedpin
