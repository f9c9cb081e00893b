#include "state/stdio.h"

#include <unistd.h>

#include "os/stdio.h"
#include "state/process.h"
#include "state/transfers.h"

namespace seedpin::stdio {
namespace {

constinit os::StdioCalls original;

ssize_t read_stream(FILE* stream, void* buffer, ssize_t size) {
  return transfers::read(os::descriptor_of(stream), buffer, size,
                         [=] { return original.read(stream, buffer, size); });
}

ssize_t write_stream(FILE* stream, const void* buffer, ssize_t size) {
  return transfers::write(os::descriptor_of(stream), buffer, size,
                          [=] { return original.write(stream, buffer, size); });
}

}  // namespace

void hook() {
  static constinit std::atomic<bool> has_begun = false;
  if (has_begun.load(std::memory_order_relaxed) || has_begun.exchange(true)) return;
  if (!os::replace_stdio_calls({read_stream, write_stream}, original)) note(Gap::stdio, "");
}

void watch(int fd) {
  if (fd >= 0 && engage() && descriptors::describe(fd).kind != os::FileKind::plain) hook();
}

// Until the time moves, all that output would carry is the time at the start.
void watch_standard_streams() {
  const os::FileKind input = os::identify(STDIN_FILENO).kind;
  if (input != os::FileKind::plain && input != os::FileKind::closed) hook();
  if (clock::get_start_time() == 0 || !clock::is_counting()) return;
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    transfers::before_write(descriptors::describe(fd));
  }
}

}  // namespace seedpin::stdio
