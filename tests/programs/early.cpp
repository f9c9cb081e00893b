// Draws and reads the clock before libc has started, from inside an allocator that must not be
// entered twice. Prints what it got.

#include "probe.h"

namespace {

alignas(16) std::array<char, 1 << 22> arena;
size_t used = 0;
bool is_allocating = false;
Bytes first_draw;
int64_t first_reading = 0;

void before_everything() { EXPECT(malloc(1) != nullptr); }  // NOLINT(clang-analyzer-unix.Malloc)

[[gnu::section(".preinit_array"), gnu::used]] void (*const entry)() = before_everything;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" void* malloc(size_t size) {
  EXPECT(!is_allocating);
  is_allocating = true;
  const Bytes bytes = draw();
  const int64_t reading = now();
  if (used == 0) first_draw = bytes, first_reading = reading;
  void* block = &arena.at(used);
  used += (size + 16) / 16 * 16;
  is_allocating = false;
  return block;
}

extern "C" void free(void* /*block*/) {}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main() {
  print(first_draw);
  print(first_reading / second);
}
