// dlsym would give the hooks in place of their originals, and gives no sizes.
#include "os/symbols.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/loader.h>
#include <mach-o/nlist.h>

#include <span>

#include "os/macos/image.h"

extern "C" {
const char* dyld_image_path_containing_address(const void* address);
const mach_header* dyld_image_header_containing_address(const void* address);
}

namespace seedpin::os {
namespace {

// The first load command of this type for which `is_wanted` holds, or null.
template <class Command, class Test>
const Command* find_command(const void* image, uint32_t type, Test is_wanted) {
  const auto* header = static_cast<const mach_header_64*>(image);
  const auto* next = reinterpret_cast<const char*>(header + 1);
  for (uint32_t i = 0; header != nullptr && i < header->ncmds; ++i) {
    const auto* command = reinterpret_cast<const Command*>(next);
    if (command->cmd == type && is_wanted(*command)) return command;
    next += command->cmdsize;
  }
  return nullptr;
}

const segment_command_64* segment_named(const void* image, Text name) {
  return find_command<segment_command_64>(
      image, LC_SEGMENT_64, [&](const auto& segment) { return name == segment.segname; });
}

const void* image_of(Library library) { return reinterpret_cast<const void*>(library.base()); }

}  // namespace

Library Library::main_program() { return Library(_NSGetMachExecuteHeader()); }
Library Library::seedpin() { return containing(reinterpret_cast<const void*>(image_of)); }
Library Library::containing(const void* code) {
  return Library(dyld_image_header_containing_address(code));
}

// An inserted library may stand before the main program in dyld's list.
Library Library::next() const {
  bool is_past = *this == main_program();
  for (uint32_t i = 0; i < _dyld_image_count(); ++i) {
    const Library library(_dyld_get_image_header(i));
    if (is_past && library != main_program()) return library;
    is_past |= library == *this;
  }
  return Library(nullptr);
}

const char* Library::path() const {
  const char* path = dyld_image_path_containing_address(handle_);
  return path != nullptr ? path : "";
}

uintptr_t Library::base() const { return reinterpret_cast<uintptr_t>(handle_); }

// A symbol reaches as far as the next one.
Symbol Library::find(Text name, Text /*version*/) const {
  const auto* table =
      find_command<symtab_command>(handle_, LC_SYMTAB, [](const auto&) { return true; });
  const segment_command_64* code = segment_named(handle_, SEG_TEXT);
  const segment_command_64* tables = segment_named(handle_, SEG_LINKEDIT);
  if (table == nullptr || code == nullptr || tables == nullptr) return {};
  const uintptr_t slide = base() - code->vmaddr;
  const uintptr_t file = slide + tables->vmaddr - tables->fileoff;
  const std::span symbols(reinterpret_cast<const nlist_64*>(file + table->symoff), table->nsyms);
  const auto found = std::ranges::find_if(symbols, [&](const nlist_64& symbol) {
    const char* spelled = reinterpret_cast<const char*>(file + table->stroff + symbol.n_un.n_strx);
    return symbol.n_type == (N_SECT | N_EXT) && spelled[0] == '_' && spelled[1] == name[0] &&
           name == spelled + 1;
  });
  if (found == symbols.end()) return {};
  uint64_t end = tables->vmaddr;
  for (const nlist_64& other : symbols) {
    if ((other.n_type & (N_STAB | N_TYPE)) == N_SECT && other.n_value > found->n_value) {
      end = std::min(end, other.n_value);
    }
  }
  return {slide + found->n_value, end - found->n_value};
}

Symbol code_of(Library library) {
  const segment_command_64* code = segment_named(image_of(library), SEG_TEXT);
  return {library.base(), code != nullptr ? code->vmsize : 0};
}

bool has_section(Library library, Text name) {
  return find_command<segment_command_64>(
             image_of(library), LC_SEGMENT_64, [&](const segment_command_64& segment) {
               const std::span sections(reinterpret_cast<const section_64*>(&segment + 1),
                                        segment.nsects);
               return std::ranges::any_of(sections, [&](const section_64& section) {
                 return Text(section.sectname, sizeof section.sectname).starts_with(name);
               });
             }) != nullptr;
}

void* load_library(const char* name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }
void* find_in(void* library, const char* symbol) { return dlsym(library, symbol); }

// Mach-O symbols have no versions.
Symbol find_next(Text name, Text /*version*/) {
  FixedText<128> terminated;
  terminated << name;
  return {reinterpret_cast<uintptr_t>(dlsym(RTLD_NEXT, terminated.c_str()))};
}

}  // namespace seedpin::os
