#include "os/scratch.h"

#include "os/system.h"

namespace seedpin::os {
namespace {

struct alignas(std::max_align_t) ScratchHeader {
  ScratchHeader* previous;
  size_t size;
  pid_t owner;
};

// A vfork child shares this with the thread that it suspends.
constinit thread_local ScratchHeader* newest_scratch = nullptr;

void pop_scratch() {
  ScratchHeader* header = newest_scratch;
  newest_scratch = header->previous;
  unreserve(header, header->size);
}

}  // namespace

void* Scratch::allocate(size_t size) {
  release_abandoned();
  size += sizeof(ScratchHeader);
  memory_ = reserve(size);
  if (memory_ == nullptr) return nullptr;
  newest_scratch = new (memory_) ScratchHeader{newest_scratch, size, process_id()};
  return newest_scratch + 1;
}

void Scratch::release() {
  while (newest_scratch != nullptr) {
    const bool is_own = newest_scratch == memory_;
    pop_scratch();
    if (is_own) return;
  }
}

// The parent of a vfork child may still be using its own.
void Scratch::release_abandoned() {
  while (newest_scratch != nullptr && newest_scratch->owner != process_id() &&
         newest_scratch->owner != parent_process_id()) {
    pop_scratch();
  }
}

}  // namespace seedpin::os
