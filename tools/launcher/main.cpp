// Execs a static program, whose path comes before its own arguments, with the payload in it. Or
// else as it is, with a note for the run's summary.
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <csignal>

#include "core/handoff.h"
#include "core/variables.h"
#include "launcher/tracer.h"
#include "os/linux/syscall.h"
#include "os/linux/x86_64/context.h"
#include "os/shared_run.h"
#include "os/system.h"

namespace seedpin {
namespace {

using os::raw;

uint64_t auxiliary_value(char** environment, uint64_t type) {
  while (*environment++ != nullptr) continue;
  const auto* entry = reinterpret_cast<const Elf64_auxv_t*>(environment);
  while (entry->a_type != AT_NULL && entry->a_type != type) ++entry;
  return entry->a_un.a_val;
}

// It is mapped here first, since a failure after the exec could not be undone.
bool open_payload(char** environment, Injection& out) {
  if (!os::allows_contexts(auxiliary_value(environment, AT_HWCAP2))) return false;
  const Text own = reinterpret_cast<const char*>(auxiliary_value(environment, AT_EXECFN));
  Path path(own.substr(0, own.size() - base_name(own).size()));
  out.payload_file = raw(SYS_open, (path << "payload.so").c_str(), O_RDONLY);
  struct {
    Elf64_Ehdr header;
    std::array<Elf64_Phdr, 8> segments;
  } start{};
  if (raw(SYS_read, out.payload_file, &start, sizeof start) != sizeof start) return false;
  // Reading a mapping past the end of a truncated file would raise SIGBUS.
  if (std::cmp_less(raw(SYS_lseek, out.payload_file, 0, SEEK_END), start.header.e_shoff)) {
    return false;
  }
  out.payload_entry = start.header.e_entry;
  for (const Elf64_Phdr& segment :
       std::span(start.segments).first(std::min<size_t>(8, start.header.e_phnum))) {
    if (segment.p_type == PT_LOAD) out.payload_size = segment.p_vaddr + segment.p_memsz;
  }
  return raw(SYS_mmap, nullptr, out.payload_size, PROT_READ | PROT_EXEC, MAP_PRIVATE,
             out.payload_file, 0) > 0;
}

// What the parent would have done, had it known.
void leave_unpinned(const char* program, char** environment) {
  const Text text = find_variable(environment, variable::handoff);
  const std::optional<Handoff> handoff = read_handoff(text);
  if (handoff) mark_as_relayed(const_cast<char*>(text.data()), false);
  const RunAddress address =
      handoff ? handoff->run
              : read_run_address(find_variable(environment, variable::run)).value_or(RunAddress{});
  auto* run = os::attach_shared<RunState>(address);
  if (run == nullptr) return;
  run->notes.add(Gap::static_program, base_name(program));
  if (handoff) run->tickets.give_up(handoff->ticket);
}

[[noreturn]] void launch(const char* program, char** arguments, char** environment) {
  const uint64_t all = UINT64_MAX;
  Injection injection{.payload_file = -1};
  raw(SYS_rt_sigprocmask, SIG_SETMASK, &all, &injection.signal_mask, sizeof all);
  if (const long helper = open_payload(environment, injection) ? start_tracer(injection) : 0) {
    raw(SYS_execve, program, arguments, environment);
    stop_tracer(helper);
  }
  raw(SYS_close, injection.payload_file);
  raw(SYS_rt_sigprocmask, SIG_SETMASK, &injection.signal_mask, nullptr, sizeof all);
  leave_unpinned(program, environment);
  const long error = -raw(SYS_execve, program, arguments, environment);
  Path message;
  os::write_error(
      (message << "seedpin: cannot run " << program << ": error " << error << "\n").text());
  os::exit_now(error == ENOENT ? 127 : 126);
}

}  // namespace
}  // namespace seedpin

extern "C" [[gnu::used]] void seedpin_start(char** stack) {
  const auto count = reinterpret_cast<size_t>(stack[0]);
  if (count == 0 || seedpin::base_name(stack[1]) == "seedpin-launcher") {
    seedpin::os::exit_now(seedpin::status_refused);
  }
  seedpin::launch(stack[1], stack + 2, stack + 2 + count);
}

asm(".pushsection .text; .globl _start; _start: mov %rsp, %rdi; call seedpin_start; .popsection");
