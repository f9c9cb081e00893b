// The way from Go's code into ours and back. Go's stacks are small, and its registers its own.
#pragma once

#include <array>
#include <cstdint>

namespace seedpin::go {

// What Go had, and what it gets back. Its arguments and results are ax, bx, cx, di, si, r8 and on.
struct Registers {
  std::array<uint64_t, 2> xmm0;
  int64_t ax, bx, cx, dx, di, si, r8, r9, r10, r11;
  uintptr_t goroutine;
  uintptr_t resume;  // Where Go goes on.
  const uintptr_t* stack;

  // At a function's entry.
  uintptr_t caller() const { return *stack; }
};

using Handler = void(Registers&);

// False if the machine cannot do it.
bool open_gate();

// Code jumps to these with the handler in r12, and with where to resume in r13. Go keeps nothing
// in those registers, or in r15, from one function to the next.
uintptr_t gate();
// The same, but only for the system calls that have been passed to `route`.
uintptr_t gate_for_system_calls();
constexpr long system_call_count = 512;
void route(long system_call);

// A place to resume at that returns to the caller.
uintptr_t return_instruction();

}  // namespace seedpin::go
