#include "payload/dispatch.h"

#include <link.h>
#include <sys/prctl.h>

#include <csignal>

#include "hooks/linux/system_call.h"
#include "os/linux/syscall.h"
#include "os/linux/x86_64/context.h"
#include "os/system.h"
#include "payload/tasks.h"
#include "state/process.h"

#pragma GCC visibility push(hidden)
extern "C" const ElfW(Ehdr) __ehdr_start;
extern "C" const char _etext[];  // NOLINT(modernize-avoid-c-arrays)
extern "C" void seedpin_sigreturn();
#pragma GCC visibility pop

asm(R"(
  .pushsection .text
seedpin_sigreturn:
  mov $15, %eax
  syscall
  ud2
  .popsection
)");

namespace seedpin::dispatch {
namespace {

// As the kernel has them.
using SignalSet = uint64_t;
struct Action {
  void (*handler)(int, siginfo_t*, void*);
  unsigned long flags;
  void (*restorer)();
  SignalSet mask;
};

using Arguments = std::array<long, 6>;

constexpr int set_user_dispatch = 59;
constexpr int sent_by_dispatch = 2;
constexpr unsigned long has_restorer = 0x04000000;
// Blocked, it would kill the program at its next call.
constexpr SignalSet all_but_ours = ~(SignalSet{1} << (SIGSYS - 1));

// What the program believes that it has set. Its handlers run on our signal stack, if on any.
constinit Action own_action{};
constinit thread_local stack_t own_stack{};

template <class Type>
Type* pointer(long argument) {
  return reinterpret_cast<Type*>(argument);
}

template <class Type>
long exchange(Type& believed, long given, long old) {
  const Type before = believed;
  if (given != 0) believed = *pointer<Type>(given);
  if (old != 0) *pointer<Type>(old) = before;
  return 0;
}

long set_action(const Arguments& in) {
  if (in[0] == SIGSYS && os::process_id() == process.pid) return exchange(own_action, in[1], in[2]);
  // A vfork child resets the handlers that it finds.
  if (Action unused{}; in[0] == SIGSYS) return exchange(unused, 0, in[2]);
  Action action = in[1] != 0 ? *pointer<Action>(in[1]) : Action{};
  action.mask &= all_but_ours;
  return os::raw(SYS_rt_sigaction, in[0], in[1] != 0 ? &action : nullptr, in[2], in[3]);
}

// The mask that counts is the one that comes back with the frame.
long set_mask(const Arguments& in, SignalSet& mask) {
  const SignalSet given = in[1] != 0 ? *pointer<SignalSet>(in[1]) & all_but_ours : 0;
  if (in[3] != sizeof mask || (in[1] != 0 && static_cast<unsigned>(in[0]) > SIG_SETMASK)) {
    return -EINVAL;
  }
  if (in[2] != 0) *pointer<SignalSet>(in[2]) = mask;
  if (in[1] != 0) {
    mask = in[0] == SIG_UNBLOCK ? mask & ~given : given | (in[0] == SIG_BLOCK ? mask : 0);
  }
  return 0;
}

long answer_with_mask(long number, Arguments in, size_t index) {
  // pselect6 has run out of registers, and points to the mask's address and size.
  std::array<long, 2> indirect{};
  const bool is_indirect = number == SYS_pselect6 && in[index] != 0;
  if (is_indirect) {
    indirect = *pointer<decltype(indirect)>(std::exchange(in[index], os::as_register(&indirect)));
  }
  long& address = is_indirect ? indirect[0] : in[index];
  const SignalSet mask = address != 0 ? *pointer<SignalSet>(address) & all_but_ours : 0;
  if (address != 0) address = os::as_register(&mask);
  return make_kernel_call({number, in});
}

long answer(long number, const Arguments& in, ucontext_t& frame) {
  switch (number) {
    case SYS_rt_sigreturn:
      frame.uc_mcontext.gregs[REG_RIP] = os::as_register(seedpin_sigreturn);
      return 0;
    case SYS_rt_sigaction:
      return set_action(in);
    case SYS_rt_sigprocmask:
      return set_mask(in, *reinterpret_cast<SignalSet*>(&frame.uc_sigmask));
    case SYS_sigaltstack:
      if (own_stack.ss_size == 0) own_stack.ss_flags = SS_DISABLE;
      return exchange(own_stack, in[0], in[1]);
    case SYS_rt_sigsuspend:
      return answer_with_mask(number, in, 0);
    case SYS_ppoll:
      return answer_with_mask(number, in, 3);
    case SYS_epoll_pwait:
    case SYS_epoll_pwait2:
      return answer_with_mask(number, in, 4);
    case SYS_pselect6:
      return answer_with_mask(number, in, 5);
    case SYS_clone3:
      return -ENOSYS;  // Every caller falls back to clone.
    case SYS_clone:
      return tasks::clone(in, frame);
    case SYS_fork:
      return tasks::clone({SIGCHLD}, frame);
    case SYS_vfork:
      return tasks::clone({SIGCHLD | CLONE_VM | CLONE_VFORK}, frame);
    case SYS_exit:
      tasks::exit(in[0]);
    default:
      return make_kernel_call({number, in});
  }
}

// One that the program was really sent.
void pass_on(siginfo_t* info, void* frame) {
  const auto handler = reinterpret_cast<uintptr_t>(own_action.handler);
  if (handler > reinterpret_cast<uintptr_t>(SIG_IGN)) {
    return own_action.handler(SIGSYS, info, frame);
  }
  if (handler != 0) return;
  os::raw(SYS_rt_sigaction, SIGSYS, &own_action, nullptr, sizeof(SignalSet));
  os::raw(SYS_tkill, os::raw(SYS_gettid), SIGSYS);
}

void on_signal(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != sent_by_dispatch) return pass_on(info, context);
  auto& frame = *static_cast<ucontext_t*>(context);
  greg_t* in = frame.uc_mcontext.gregs;
  in[REG_RAX] =
      answer(in[REG_RAX],
             {in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9]}, frame);
}

}  // namespace

bool continue_in_this_thread() {
  return os::raw(SYS_prctl, set_user_dispatch, 1, &__ehdr_start,
                 os::as_register(&_etext[0]) - os::as_register(&__ehdr_start), nullptr) == 0;
}

// The program's stacks may be tiny: musl starts a process on one of 5 KiB.
bool begin(uint64_t& signal_mask) {
  if (!continue_in_this_thread()) return false;
  signal_mask &= all_but_ours;
  const stack_t stack = tasks::signal_stack_in(os::own_context());
  const Action action{on_signal, SA_SIGINFO | SA_NODEFER | SA_ONSTACK | has_restorer,
                      seedpin_sigreturn, 0};
  os::raw(SYS_sigaltstack, &stack, nullptr);
  os::raw(SYS_rt_sigaction, SIGSYS, &action, &own_action, sizeof(SignalSet));
  return true;
}

void return_from_signal(ucontext_t* frame) {
  asm volatile("mov %0, %%rsp; jmp seedpin_sigreturn" : : "r"(frame) : "memory");
  __builtin_unreachable();
}

}  // namespace seedpin::dispatch
