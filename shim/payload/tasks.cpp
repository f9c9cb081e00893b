#include "payload/tasks.h"

#include <sched.h>

#include <csignal>

#include "hooks/fork.h"
#include "os/linux/syscall.h"
#include "os/system.h"
#include "payload/dispatch.h"
#include "state/wakeups.h"

namespace seedpin::tasks {
namespace {

// What a task that shares our memory starts from. It lies at the top of the task's own stack, since
// its creator's frames are soon gone.
struct Birth {
  ucontext_t frame;
  os::Context* context;  // Its creator's, for a vfork child.
  bool is_thread;
  const void* exit_word;  // The kernel clears it at the end, which is how a thread is joined.
  ThreadStartState start_state;
};

constinit thread_local const void* exit_word = nullptr;

void block_signals() {
  const uint64_t all = UINT64_MAX;
  os::raw(SYS_rt_sigprocmask, SIG_SETMASK, &all, nullptr, sizeof all);
}

[[noreturn]] void begin(Birth& birth) {
  os::enter_context(*birth.context);
  if (birth.is_thread) {
    begin_thread(birth.start_state);
    exit_word = birth.exit_word;
  }
  dispatch::continue_in_this_thread();
  dispatch::return_from_signal(&birth.frame);
}

// The floating-point state lies above the frame, and says how long it is.
Birth& copy_frame(const ucontext_t& frame, os::Context& context) {
  constexpr size_t size_field = 468;
  constexpr size_t frame_size = offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t);
  const auto* state = reinterpret_cast<const char*>(frame.uc_mcontext.fpregs);
  const size_t size = std::max<size_t>(512, *reinterpret_cast<const uint32_t*>(state + size_field));
  char* copy = reinterpret_cast<char*>(&context) - (size + 63) / 64 * 64;
  std::copy_n(state, size, copy);
  auto& birth = *reinterpret_cast<Birth*>(copy - (sizeof(Birth) + 63) / 64 * 64);
  std::copy_n(reinterpret_cast<const char*>(&frame), frame_size,
              reinterpret_cast<char*>(&birth.frame));
  birth.frame.uc_mcontext.fpregs = reinterpret_cast<fpregset_t>(copy);
  birth.frame.uc_mcontext.gregs[REG_RAX] = 0;
  birth.frame.uc_stack = signal_stack_in(context);
  return birth;
}

long start(Birth& birth, const std::array<long, 6>& in) {
  long result = SYS_clone;
  register long child_word asm("r10") = in[3];
  register long storage asm("r8") = in[4];

  asm volatile("syscall; test %%eax, %%eax; jnz 1f; mov %%rsp, %%rdi; call *%%rbx; 1:"
               : "+a"(result)
               : "D"(in[0]), "S"(&birth), "d"(in[2]), "r"(child_word), "r"(storage), "b"(begin)
               : "rcx", "r11", "memory");
  return result;
}

long clone_sharing_memory(const std::array<long, 6>& in, const ucontext_t& frame) {
  os::Context* context = os::create_context();
  if (context == nullptr) return -ENOMEM;
  Birth& birth = copy_frame(frame, *context);
  if (in[1] != 0) birth.frame.uc_mcontext.gregs[REG_RSP] = in[1];
  birth.is_thread = (in[0] & CLONE_VFORK) == 0;
  birth.context = birth.is_thread ? context : &os::own_context();
  birth.exit_word = reinterpret_cast<const void*>(in[3]);
  const bool is_thread = birth.is_thread;
  if (is_thread) {
    os::expect_threads();
    birth.start_state = make_start_state(nullptr);
  }
  const long result = start(birth, in);
  if (result < 0 && is_thread) end_thread();
  if (result < 0 || !is_thread) os::destroy_context(*context);
  return result;
}

}  // namespace

stack_t signal_stack_in(os::Context& context) {
  // The kernel would not switch to it from a frame that lies within it.
  constexpr size_t room_for_birth = 32 << 10;
  return {context.bottom(), 0, os::Context::size - room_for_birth};
}

long clone(const std::array<long, 6>& in, ucontext_t& frame) {
  block_signals();
  if ((in[0] & CLONE_VM) != 0) return clone_sharing_memory(in, frame);
  const long result = fork_with([&] { return os::raw(SYS_clone, in[0], 0, in[2], in[3], in[4]); });
  if (result != 0) return result;
  if (in[1] != 0) frame.uc_mcontext.gregs[REG_RSP] = in[1];
  dispatch::continue_in_this_thread();
  return 0;
}

void exit(long status) {
  block_signals();
  if (thread.is_main) children::before_exit();
  if (thread.is_main || os::process_id() != process.pid) os::raw(SYS_exit, status);
  wakeups::send(exit_word);
  end_thread();
  // This is the stack that it frees.
  asm volatile("syscall; mov %%rbx, %%rdi; mov %0, %%eax; syscall"
               :
               : "i"(SYS_exit), "a"(SYS_munmap), "D"(os::own_context().bottom()),
                 "S"(os::Context::size), "b"(status)
               : "rcx", "r11", "memory");
  __builtin_unreachable();
}

}  // namespace seedpin::tasks
