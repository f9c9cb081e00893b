// Node, Deno and Bun run all timers off one event loop, which also wakes for timers that were
// cancelled and for the runtime's own, and not at all while it is busy. Only JavaScript knows which
// timer really ran, so timers_prelude.cjs is loaded into each process to report that.
#pragma once

#include "core/text.h"

namespace seedpin::javascript {

void handle_request(Text request);

}  // namespace seedpin::javascript
