#include "os/symbols.h"

#include <link.h>

#include "os/linux/libraries.h"

extern "C" [[gnu::visibility("hidden")]] ElfW(Dyn) own_dynamic_section __asm__("_DYNAMIC");

namespace seedpin::os {
namespace {

constexpr ElfW(Half) hidden_version = 0x8000;

const link_map* as_map(const void* handle) { return static_cast<const link_map*>(handle); }

template <class Type>
const Type* at_offset(const void* start, size_t offset) {
  return reinterpret_cast<const Type*>(static_cast<const char*>(start) + offset);
}

uint32_t gnu_hash(Text name) {
  uint32_t hash = 5381;
  for (const char c : name) hash = hash * 33 + static_cast<unsigned char>(c);
  return hash;
}

class SymbolTable {
 public:
  explicit SymbolTable(const link_map& map) : base_(map.l_addr) {
    for (const ElfW(Dyn)* entry = map.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_GNU_HASH) read(*entry, hash_table_);
      if (entry->d_tag == DT_SYMTAB) read(*entry, symbols_);
      if (entry->d_tag == DT_STRTAB) read(*entry, names_);
      if (entry->d_tag == DT_VERSYM) read(*entry, versions_);
      if (entry->d_tag == DT_VERDEF) read(*entry, definitions_);
    }
  }

  Symbol find(Text name, Text version) const {
    if (hash_table_ == nullptr || symbols_ == nullptr || names_ == nullptr || hash_table_[0] == 0) {
      return {};
    }
    const uint32_t bucket_count = hash_table_[0];
    const uint32_t first_hashed = hash_table_[1];
    const auto* buckets = at_offset<uint32_t>(hash_table_ + 4, hash_table_[2] * sizeof(ElfW(Addr)));
    const uint32_t* hashes = buckets + bucket_count - first_hashed;

    const uint32_t hash = gnu_hash(name);
    const ElfW(Sym)* found = nullptr;
    for (uint32_t i = buckets[hash % bucket_count]; i != 0; i = (hashes[i] & 1) != 0 ? 0 : i + 1) {
      const ElfW(Sym) & symbol = symbols_[i];
      if ((hashes[i] ^ hash) > 1 || symbol.st_shndx == SHN_UNDEF ||
          name != names_ + symbol.st_name) {
        continue;
      }
      // Some functions, such as __xstat, live on only as old versions.
      if (found == nullptr || has_version(i, version)) found = &symbol;
    }
    return found != nullptr ? locate(*found) : Symbol{};
  }

 private:
  // The loader relocates some of these entries in place and not others.
  template <class Type>
  void read(const ElfW(Dyn) & entry, const Type*& out) const {
    out = reinterpret_cast<const Type*>(entry.d_un.d_ptr + (entry.d_un.d_ptr < base_ ? base_ : 0));
  }

  bool has_version(uint32_t index, Text version) const {
    if (versions_ == nullptr || definitions_ == nullptr) return true;
    if (version.empty()) return (versions_[index] & hidden_version) == 0;
    const ElfW(Verdef)* definition = definitions_;
    while (definition->vd_ndx != (versions_[index] & ~hidden_version) && definition->vd_next != 0) {
      definition = at_offset<ElfW(Verdef)>(definition, definition->vd_next);
    }
    return version == names_ + at_offset<ElfW(Verdaux)>(definition, definition->vd_aux)->vda_name;
  }

  Symbol locate(const ElfW(Sym) & symbol) const {
    const Symbol found{base_ + symbol.st_value, symbol.st_size};
    if (ELF64_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC) return found;
    // libc's `time` and `gettimeofday` are such resolvers, and neither looks at its argument.
    return {found.as<uintptr_t(unsigned long)>()(0), 0};
  }

  uintptr_t base_;
  const uint32_t* hash_table_ = nullptr;
  const ElfW(Sym) * symbols_ = nullptr;
  const char* names_ = nullptr;
  const ElfW(Half) * versions_ = nullptr;
  const ElfW(Verdef) * definitions_ = nullptr;
};

}  // namespace

Library Library::main_program() { return Library(first_library()); }

Library Library::seedpin() {
  const link_map* map = first_library();
  while (map != nullptr && map->l_ld != &own_dynamic_section) map = map->l_next;
  return Library(map);
}

Library Library::containing(const void* code) {
  const link_map* nearest = first_library();
  const auto distance = [&](const link_map* map) {
    return reinterpret_cast<uintptr_t>(code) - map->l_addr;
  };
  for (const link_map* map = nearest; map != nullptr; map = map->l_next) {
    if (distance(map) < distance(nearest)) nearest = map;
  }
  return Library(nearest);
}

Library Library::next() const {
  return Library(handle_ != nullptr ? as_map(handle_)->l_next : nullptr);
}

const char* Library::path() const { return as_map(handle_)->l_name; }

uintptr_t Library::base() const { return as_map(handle_)->l_addr; }

Symbol Library::find(Text name, Text version) const {
  return handle_ != nullptr ? SymbolTable(*as_map(handle_)).find(name, version) : Symbol{};
}

Library next_library_with(Text name) {
  Library library = Library::seedpin().next();
  while (library && !library.find(name)) library = library.next();
  return library;
}

Symbol find_next(Text name, Text version) { return next_library_with(name).find(name, version); }

}  // namespace seedpin::os
