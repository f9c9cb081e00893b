#include "os/stdio.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <span>

#include "os/linux/syscall.h"
#include "os/symbols.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

// glibc exports its tables of stream operations, and the functions in them, but not their layout.
// So each slot is found by its contents.
using Table = std::span<uintptr_t>;

Table table_named(Text name) {
  const Symbol symbol = find_next(name);
  return {symbol.as<uintptr_t>(), symbol.size / sizeof(uintptr_t)};
}

template <class Function>
bool find_original(Table table, Text name, Function*& original) {
  const Symbol symbol = find_next(name);
  original = symbol.as<Function>();
  return symbol && std::ranges::count(table, symbol.address) == 1;
}

template <class Function>
void replace(Table table, Function* original, Function* replacement) {
  std::ranges::replace(table, reinterpret_cast<uintptr_t>(original),
                       reinterpret_cast<uintptr_t>(replacement));
}

// Some builds of glibc keep the tables among their writable data.
bool is_write_protected(uintptr_t& slot) {
  const uintptr_t value = slot;
  if (!is_writable(&slot)) return true;
  slot = value;
  return false;
}

}  // namespace

bool replace_stdio_calls(const StdioCalls& replacements, StdioCalls& originals) {
  const Table narrow = table_named("_IO_file_jumps");
  const Table wide = table_named("_IO_wfile_jumps");
  if (wide.empty() || !find_original(narrow, "_IO_file_read", originals.read) ||
      !find_original(narrow, "_IO_file_write", originals.write)) {
    return false;
  }

  const auto start =
      reinterpret_cast<uintptr_t>(std::min(narrow.data(), wide.data())) & -getauxval(AT_PAGESZ);
  const auto size = reinterpret_cast<uintptr_t>(std::max(&narrow.back(), &wide.back()) + 1) - start;
  const bool read_only = is_write_protected(narrow.front());
  if (read_only && raw(SYS_mprotect, start, size, PROT_READ | PROT_WRITE) != 0) return false;
  for (const Table table : {narrow, wide}) {
    replace(table, originals.read, replacements.read);
    replace(table, originals.write, replacements.write);
  }
  if (read_only) raw(SYS_mprotect, start, size, PROT_READ);
  return true;
}

}  // namespace seedpin::os
