#include "os/linux/hook.h"

#include <cerrno>

#include "os/symbols.h"

namespace seedpin::os {
namespace {

long not_implemented() {
  errno = ENOSYS;
  return -1;
}

}  // namespace

void* find_original(std::atomic<void*>& cache, Text name, Text version) {
  void* address = find_next(name, version).as<void>();
  if (address == nullptr) return reinterpret_cast<void*>(not_implemented);
  cache.store(address, std::memory_order_relaxed);
  return address;
}

}  // namespace seedpin::os
