// As much of libc and the loader as the library's code needs, in a program that has neither.
#include "os/linux/bare/libc.h"

#include <link.h>
#include <unistd.h>

#include "os/hook.h"
#include "os/linux/kernel_clock.h"
#include "os/linux/libraries.h"
#include "os/linux/syscall.h"
#include "os/linux/x86_64/context.h"
#include "os/startup.h"
#include "os/stdio.h"

namespace seedpin::os {
namespace {

constinit StartVectors vectors;
constinit std::array<link_map, 3> maps{};
constinit Elf64_auxv_t* auxiliary = nullptr;
constinit ClockReader* kernel_clock = nullptr;
constinit thread_local int error_number = 0;

template <long Number>
long plain_call(long a, long b, long c, long d, long e, long f) {
  return with_errno(raw(Number, a, b, c, d, e, f));
}

long any_call(long number, long a, long b, long c, long d, long e, long f) {
  return with_errno(raw(number, a, b, c, d, e, f));
}

long read_clock(clockid_t clock, timespec* out) { return with_errno(kernel_clock(clock, out)); }
long set_times_of(int fd, const timespec* times) {
  return with_errno(raw(SYS_utimensat, fd, nullptr, times, 0));
}
long do_nothing() { return 0; }

void* original_of(Text name) {
#define SEEDPIN_ORIGINAL(function) \
  if (name == #function) return reinterpret_cast<void*>(plain_call<SYS_##function>);
  SEEDPIN_ORIGINAL(write)
  SEEDPIN_ORIGINAL(utimensat)
  SEEDPIN_ORIGINAL(gettimeofday)
  SEEDPIN_ORIGINAL(time)
  if (name == "syscall") return reinterpret_cast<void*>(any_call);
  if (name == "clock_gettime") return reinterpret_cast<void*>(read_clock);
  if (name == "futimens") return reinterpret_cast<void*>(set_times_of);
  if (name == "pthread_testcancel") return reinterpret_cast<void*>(do_nothing);
  __builtin_trap();
}

ElfW(Dyn) * dynamic_section_of(uintptr_t image) {
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(image);
  for (const ElfW(Phdr) & segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(image + header.e_phoff), header.e_phnum)) {
    if (segment.p_type == PT_DYNAMIC) return reinterpret_cast<ElfW(Dyn)*>(image + segment.p_offset);
  }
  return nullptr;
}

}  // namespace

uint64_t* auxiliary_value(uint64_t type) {
  for (Elf64_auxv_t* entry = auxiliary; entry->a_type != AT_NULL; ++entry) {
    if (entry->a_type == type) return &entry->a_un.a_val;
  }
  return nullptr;
}

void read_start_stack(uintptr_t* stack) {
  char** arguments = reinterpret_cast<char**>(stack + 1);
  vectors = {{arguments, *stack}, arguments + *stack + 1};
  char** end = environ = vectors.environment;
  while (*end != nullptr) ++end;
  auxiliary = reinterpret_cast<Elf64_auxv_t*>(end + 1);
}

void drop_first_variables(size_t count) {
  Elf64_auxv_t* last = auxiliary;
  while (last->a_type != AT_NULL) ++last;
  std::copy(vectors.environment + count, reinterpret_cast<char**>(last + 1), vectors.environment);
  read_start_stack(reinterpret_cast<uintptr_t*>(const_cast<char**>(vectors.arguments.data())) - 1);
}

void list_libraries(const char* library_path) {
  const uint64_t* vdso = auxiliary_value(AT_SYSINFO_EHDR);
  const uintptr_t base = vdso != nullptr ? *vdso : 0;
  maps = {{{0, const_cast<char*>(""), nullptr, &maps[1], nullptr},
           {0, const_cast<char*>(library_path), _DYNAMIC, &maps[2], nullptr},
           {base, const_cast<char*>("linux-vdso"), base != 0 ? dynamic_section_of(base) : nullptr,
            nullptr, nullptr}}};
  kernel_clock = kernel_clock_reader();
}

const link_map* first_library() { return maps.data(); }
StartVectors start_vectors() { return vectors; }
bool is_ahead_of_libc() { return true; }

// The program's own stdio makes system calls like any other code.
bool replace_stdio_calls(const StdioCalls& /*replacements*/, StdioCalls& /*originals*/) {
  return true;
}

void* find_original(std::atomic<void*>& cache, Text name, Text /*version*/) {
  return cache = original_of(name);
}

}  // namespace seedpin::os

extern "C" {

char** environ = nullptr;

unsigned long getauxval(unsigned long type) noexcept {
  const uint64_t* value = seedpin::os::auxiliary_value(type);
  return value != nullptr ? *value : 0;
}

int* __errno_location() noexcept { return &seedpin::os::error_number; }

// The compiler passes a module's number and an offset.
void* __tls_get_addr(const uintptr_t* index) {
  return seedpin::os::own_context().thread_locals.data() + index[1];
}
}
