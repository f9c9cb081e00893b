// Temporary memory for what does not fit a small stack. It is usable in a signal handler and in a
// vfork child.
#pragma once

#include <cstddef>
#include <new>

namespace seedpin::os {

class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (memory_ != nullptr) release();
  }

  // Call either function once. Each returns null if there is no memory.
  void* allocate(size_t size);

  template <class Value>
  Value* create() {
    void* memory = allocate(sizeof(Value));
    return memory != nullptr ? new (memory) Value : nullptr;
  }

  // A vfork child that execs leaves its memory mapped in its parent. This frees what the calling
  // thread's children left.
  static void release_abandoned();

 private:
  void release();

  void* memory_ = nullptr;
};

}  // namespace seedpin::os
