// FILE streams read and write without going through read and write. Hooking them costs more than
// the rest of start-up, so it waits until a stream has something to carry.
#pragma once

namespace seedpin::stdio {

void hook();

// A stream is, or may come to be, on this descriptor.
void watch(int fd);

void watch_standard_streams();

}  // namespace seedpin::stdio
