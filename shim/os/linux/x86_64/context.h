// A stack and some storage for each thread of a program that has no libc to lend them. The gs
// register leads to it, since nothing else on Linux uses that.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace seedpin::os {

// Assembly knows the first two fields.
struct alignas(64) Context {
  static constexpr size_t size = 1 << 20;

  Context* self = nullptr;  // Also the top of its stack.
  uintptr_t owner = 0;      // The fs base of its thread. A new thread inherits its creator's gs.
  alignas(64) std::array<char, 2048> thread_locals{};

  char* bottom() { return reinterpret_cast<char*>(this + 1) - size; }
};

// Whether the processor and the kernel let a program set gs, by the value of AT_HWCAP2.
constexpr bool allows_contexts(uint64_t capabilities) {
  constexpr uint64_t fs_gs_base = 2;
  return (capabilities & fs_gs_base) != 0;
}

// Null if there is no memory.
Context* create_context();
void destroy_context(Context& context);
void enter_context(Context& context);

inline Context& own_context() {
  Context* context = nullptr;
  asm volatile("mov %%gs:0, %0" : "=r"(context));
  return *context;
}

}  // namespace seedpin::os
