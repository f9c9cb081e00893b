// The first code to run in a static program. It finishes loading itself, joins the run as the
// library would, and then starts the program.
#include <link.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/variables.h"
#include "go/go.h"
#include "os/linux/bare/libc.h"
#include "os/linux/syscall.h"
#include "os/linux/x86_64/context.h"
#include "os/linux/x86_64/injection.h"
#include "os/preload.h"
#include "os/startup.h"
#include "os/system.h"
#include "payload/dispatch.h"
#include "payload/vdso.h"
#include "state/entropy.h"
#include "state/startup.h"
#include "state/wall_clock.h"

#pragma GCC visibility push(hidden)
extern "C" const ElfW(Ehdr) __ehdr_start;  // NOLINT(readability-redundant-declaration)
#pragma GCC visibility pop

namespace seedpin {
namespace {

using os::injection::Arrival;

constexpr uintptr_t page = 4096;

uintptr_t own_base() { return reinterpret_cast<uintptr_t>(&__ehdr_start); }
uintptr_t page_end(uintptr_t address) { return (address + page - 1) & -page; }

// Only the code is mapped so far, so this must touch no variable.
void load_data(long file) {
  constexpr int flags = MAP_PRIVATE | MAP_FIXED;
  const std::span segments(reinterpret_cast<const ElfW(Phdr)*>(own_base() + __ehdr_start.e_phoff),
                           __ehdr_start.e_phnum);
  const ElfW(Dyn)* dynamic = nullptr;
  for (const ElfW(Phdr) & segment : segments) {
    const uintptr_t start = own_base() + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC) dynamic = reinterpret_cast<const ElfW(Dyn)*>(start);
    if (segment.p_type == PT_TLS && segment.p_memsz > sizeof os::Context::thread_locals) {
      __builtin_trap();
    }
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    os::raw(SYS_mmap, start & -page, segment.p_memsz + start % page, PROT_READ | PROT_WRITE,
            flags | MAP_ANONYMOUS, -1, 0);
    os::raw(SYS_pread64, file, start, segment.p_filesz, segment.p_offset);
  }
  uintptr_t table = 0;
  size_t size = 0;
  for (; dynamic != nullptr && dynamic->d_tag != DT_NULL; ++dynamic) {
    if (dynamic->d_tag == DT_RELA) table = own_base() + dynamic->d_un.d_ptr;
    if (dynamic->d_tag == DT_RELASZ) size = dynamic->d_un.d_val;
  }
  for (const ElfW(Rela) & entry :
       std::span(reinterpret_cast<const ElfW(Rela)*>(table), size / sizeof(ElfW(Rela)))) {
    if (ELF64_R_TYPE(entry.r_info) != R_X86_64_RELATIVE) continue;
    *reinterpret_cast<uintptr_t*>(own_base() + entry.r_offset) = own_base() + entry.r_addend;
  }
}

// Dropping the private copy of a page brings back the file's.
void remove_traces(const Arrival& arrival) {
  const uintptr_t start = arrival.program_entry & -page;
  os::raw(SYS_madvise, start,
          page_end(arrival.program_entry + os::injection::overwritten_size) - start, MADV_DONTNEED);
  os::raw(SYS_close, arrival.payload_file);
  os::raw(SYS_prctl, PR_SET_PTRACER, 0);
}

void wait_for_helper(const Arrival& arrival) {
  os::raw(SYS_wait4, arrival.helper, nullptr, __WALL, nullptr);
  const uint64_t child_signal = uint64_t{1} << (SIGCHLD - 1);
  const timespec no_time{};
  os::raw(SYS_rt_sigtimedwait, &child_signal, nullptr, &no_time, sizeof child_signal);
}

const char* get_library_path() {
  SEEDPIN_TABLE_FIRST static constinit Path path;
  Text list = find_variable(environ, os::preload_variable);
  for (Text entry;
       path.text().empty() && !(entry = next_item(list, os::preload_separators)).empty();) {
    if (base_name(entry) == os::library_name) path << entry;
  }
  return path.c_str();
}

void pin(uint64_t& signal_mask) {
  os::list_libraries(get_library_path());
  os::Context* context = os::create_context();
  if (context == nullptr) return;
  os::enter_context(*context);
  if (!engage() || process.is_skipped) return;
  const bool is_go = go::adapt(true);
  if (is_go ? !process.is_go : !dispatch::begin(signal_mask)) {
    if (!is_go) note(Gap::static_program);
    return;
  }
  entropy::seed_startup_bytes(reinterpret_cast<void*>(*os::auxiliary_value(AT_RANDOM)));
  if (uint64_t* vdso = os::auxiliary_value(AT_SYSINFO_EHDR); vdso != nullptr && !is_go) {
    *vdso = make_vdso();
  }
  hide_handoff();
  os::drop_first_variables(environ - os::start_vectors().environment);
}

}  // namespace
}  // namespace seedpin

extern "C" [[gnu::used]] void seedpin_arrive(seedpin::os::injection::Arrival& arrival,
                                             uintptr_t* stack) {
  using namespace seedpin;
  load_data(arrival.payload_file);
  asm volatile("" ::: "memory");
  remove_traces(arrival);
  os::read_start_stack(stack);
  // With a loader, the file was swapped for a dynamic one, and the library will see to it.
  if (*os::auxiliary_value(AT_BASE) == 0) pin(arrival.signal_mask);
  wait_for_helper(arrival);
  os::raw(SYS_rt_sigprocmask, SIG_SETMASK, &arrival.signal_mask, nullptr,
          sizeof arrival.signal_mask);
}

// Pushed, the registers are an Arrival. The program takes rdx for a function to call at exit.
asm(R"(
  .pushsection .text
  .globl seedpin_entry
seedpin_entry:
  mov %rsp, %rsi
  push %r15
  push %r14
  push %r13
  push %r12
  mov %rsp, %rdi
  call seedpin_arrive
  add $32, %rsp
  xor %edx, %edx
  xor %ebp, %ebp
  jmp *%r12
  .popsection
)");
