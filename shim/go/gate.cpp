#include "go/gate.h"

#include <sys/auxv.h>

#include "os/linux/x86_64/context.h"
#include "state/thread.h"

extern "C" {

#pragma GCC visibility push(hidden)
void seedpin_go_gate();
void seedpin_go_system_call();
void seedpin_go_return();
[[gnu::used]] constinit std::array<uint64_t, 8> seedpin_go_routed{};
#pragma GCC visibility pop

// Runs on Go's stack, once in each thread, and so does as little as it can.
[[gnu::used]] static void seedpin_go_adopt_thread() {
  seedpin::os::Context* context = seedpin::os::create_context();
  if (context == nullptr) __builtin_trap();
  seedpin::os::enter_context(*context);
}

[[gnu::used]] static void seedpin_go_enter(seedpin::go::Registers& registers,
                                           seedpin::go::Handler* handler) {
  seedpin::engage();
  handler(registers);
}
}

asm(R"(
  .macro each_argument operation, first, rest:vararg
    \operation %\first
    .ifnb \rest
      each_argument \operation, \rest
    .endif
  .endm
  .macro save_arguments
    each_argument push, r11, r10, r9, r8, rsi, rdi, rdx, rcx, rbx, rax
    sub $16, %rsp
    movups %xmm0, (%rsp)
  .endm
  .macro restore_arguments
    movups (%rsp), %xmm0
    add $16, %rsp
    each_argument pop, rax, rbx, rcx, rdx, rdi, rsi, r8, r9, r10, r11
  .endm

  .pushsection .text
seedpin_go_system_call:
  cmp $511, %rax
  ja 3f
  bt %rax, seedpin_go_routed(%rip)
  jnc 3f
seedpin_go_gate:
  .cfi_startproc
  .cfi_undefined rip
  rdfsbase %r15
  cmp %gs:8, %r15
  jne 4f
2:
  mov %rsp, %r15
  mov %gs:0, %rsp
  each_argument push, r15, r15, r13, r14
  save_arguments
  mov %rsp, %rdi
  mov %r12, %rsi
  call seedpin_go_enter
  restore_arguments
  each_argument pop, r14, r13, rsp
  xorps %xmm15, %xmm15
3:
  jmp *%r13
4:
  save_arguments
  mov %rsp, %rbx
  and $-16, %rsp
  call seedpin_go_adopt_thread
  mov %rbx, %rsp
  restore_arguments
  jmp 2b
  .cfi_endproc
seedpin_go_return:
  ret
  .popsection
)");

namespace seedpin::go {

bool open_gate() {
  os::Context* context = os::allows_contexts(getauxval(AT_HWCAP2)) ? os::create_context() : nullptr;
  if (context != nullptr) os::enter_context(*context);
  return context != nullptr;
}

uintptr_t gate() { return reinterpret_cast<uintptr_t>(seedpin_go_gate); }
uintptr_t gate_for_system_calls() { return reinterpret_cast<uintptr_t>(seedpin_go_system_call); }
uintptr_t return_instruction() { return reinterpret_cast<uintptr_t>(seedpin_go_return); }

void route(long system_call) {
  seedpin_go_routed[system_call / 64] |= uint64_t{1} << system_call % 64;
}

}  // namespace seedpin::go
