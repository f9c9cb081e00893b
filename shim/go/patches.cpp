#include "go/patches.h"

#include <sys/mman.h>

#include "os/linux/syscall.h"

namespace seedpin::go {
namespace {

constexpr uintptr_t page = 4096;
constexpr size_t stub_size = 64;

class Assembler {
 public:
  explicit Assembler(uintptr_t address) : next_(reinterpret_cast<char*>(address)) {}

  void bytes(Text code) { next_ += code.copy(next_, code.size()); }
  template <class Number>
  void with(Text operation, Number operand) {
    bytes(operation);
    bytes({reinterpret_cast<const char*>(&operand), sizeof operand});
  }
  void jump(Text operation, uintptr_t target) {
    with(operation,
         static_cast<int32_t>(target - reinterpret_cast<uintptr_t>(next_) - operation.size() - 4));
  }

 private:
  char* next_;
};

Text code_at(uintptr_t address) { return {reinterpret_cast<const char*>(address), 32}; }

// The first instructions of a function, which a jump to the stub overwrites.
struct Opening {
  Text moved;          // Means the same anywhere.
  uintptr_t grow = 0;  // Where the check that ends with `moved` goes if the stack is too small.
  uintptr_t resume = 0;
};

// [lea -N(%rsp),%r12;] cmp N(%r14),%rsp or %r12; jbe
std::optional<Opening> stack_check_at(uintptr_t address) {
  const Text code = code_at(address);
  size_t size = code.starts_with("\x4C\x8D\x64\x24") ? 5 : 0;
  if (code.starts_with("\x4C\x8D\xA4\x24")) size = 8;
  if (!code.substr(size).starts_with(size == 0 ? "\x49\x3B\x66" : "\x4D\x3B\x66")) {
    return std::nullopt;
  }
  size += 4;
  const bool is_short = code[size] == 0x76;
  if (!is_short && !code.substr(size).starts_with("\x0F\x86")) return std::nullopt;
  int32_t distance = static_cast<int8_t>(code[size + 1]);  // NOLINT(bugprone-signed-char-misuse)
  if (!is_short) code.copy(reinterpret_cast<char*>(&distance), 4, size + 2);
  const uintptr_t end = address + size + (is_short ? 2 : 6);
  return Opening{code.substr(0, size), end + distance, end};
}

std::optional<Opening> opening_of(const Patch& patch, uintptr_t address) {
  if (patch.code.empty()) return stack_check_at(address);
  if (!code_at(address).starts_with(patch.code)) return std::nullopt;
  const size_t before_call = patch.code.size() - 2;
  return Opening{patch.code.substr(0, before_call), 0, address + before_call};
}

void write_stub(const Patch& patch, const Opening& opening, uintptr_t stub) {
  Assembler out(stub);
  const bool replaces = patch.kind == Patch::Kind::instead;
  if (!replaces) out.bytes(opening.moved);
  if (!replaces && opening.grow != 0) out.jump("\x0F\x86", opening.grow);  // jbe
  out.with("\x49\xBC", patch.handler);                                     // mov to r12
  out.with("\x49\xBD", replaces ? return_instruction() : opening.resume);  // r13
  out.with("\x49\xBF", patch.kind == Patch::Kind::system_call ? gate_for_system_calls() : gate());
  out.bytes("\x41\xFF\xE7");  // jmp *%r15
}

// Within reach of a short jump, so just below the program.
uintptr_t page_near(uintptr_t code) {
  for (uintptr_t distance = 0x10000; distance < code && distance < 1 << 30; distance *= 2) {
    const uintptr_t address = (code - distance) & -page;
    const long got = os::raw(SYS_mmap, address, page, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (std::cmp_equal(got, address)) return address;
  }
  return 0;
}

// Assembly has a wrapper of the same name, which does not fit.
void find(const GoFunctions& function_table, uintptr_t text_start, std::span<Patch> patches,
          Text last) {
  size_t missing = patches.size();
  for (uint32_t index = 0; index < function_table.size() && missing > 0; ++index) {
    const Text text = function_table.name_onwards(index);
    if (!last.empty() && text.starts_with(last)) return;
    for (Patch& patch : patches) {
      const size_t end = patch.name.size();
      if (end >= text.size() || text[end] != '\0' || patch.offset != 0 ||
          !text.starts_with(patch.name)) {
        continue;
      }
      const auto [offset, argument_size] = function_table.at(index);
      patch.is_optional = false;
      if (std::ranges::count(patch.argument_sizes, argument_size) == 0 ||
          !opening_of(patch, text_start + offset)) {
        continue;
      }
      patch.offset = offset;
      --missing;
    }
  }
}

}  // namespace

bool apply(const GoFunctions& function_table, uintptr_t text_start, std::span<Patch> patches,
           Text last) {
  find(function_table, text_start, patches, last);
  if (std::ranges::any_of(
          patches, [](const Patch& patch) { return patch.offset == 0 && !patch.is_optional; })) {
    return false;
  }
  const uintptr_t first = text_start & -page;
  const size_t size = text_start + std::ranges::max(patches, {}, &Patch::offset).offset + 5 - first;
  const uintptr_t stubs = page_near(text_start);
  if (stubs == 0) return false;
  const auto each_found = [&](auto action) {
    for (size_t i = 0; i < patches.size(); ++i) {
      if (patches[i].offset != 0) {
        action(patches[i], text_start + patches[i].offset, stubs + i * stub_size);
      }
    }
  };
  each_found([](const Patch& patch, uintptr_t address, uintptr_t stub) {
    write_stub(patch, opening_of(patch, address).value_or(Opening{}), stub);
  });
  if (os::raw(SYS_mprotect, stubs, page, PROT_READ | PROT_EXEC) != 0 ||
      os::raw(SYS_mprotect, first, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    return false;
  }
  each_found([](const Patch&, uintptr_t address, uintptr_t stub) {
    Assembler(address).jump("\xE9", stub);
  });
  os::raw(SYS_mprotect, first, size, PROT_READ | PROT_EXEC);
  return true;
}

}  // namespace seedpin::go
