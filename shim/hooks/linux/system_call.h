// The one table of system calls. It serves `syscall` in dynamic programs, and every call of a
// static or a Go program.
#pragma once

#include <unistd.h>

#include <array>
#include <type_traits>

#include "os/hook.h"

namespace seedpin {

// One call, whose arguments may be changed before it is passed on.
class SystemCall {
 public:
  SystemCall(long number, const std::array<long, 6>& arguments)
      : number_(number), arguments_(arguments) {}

  long get_number() const { return number_; }

  // An argument, which converts to the type of the parameter that it is passed to.
  struct Argument {
    long value;

    template <class Type>
    // NOLINTNEXTLINE(google-explicit-constructor)
    operator Type() const
      requires(std::is_integral_v<Type> || std::is_pointer_v<Type>)
    {
      if constexpr (std::is_pointer_v<Type>) {
        return reinterpret_cast<Type>(value);
      } else {
        return static_cast<Type>(value);
      }
    }
  };

  Argument operator[](size_t index) const { return {arguments_[index]}; }

  template <class Type>
  Type get(size_t index) const {
    return (*this)[index];
  }

  template <class Type>
  SystemCall with(size_t index, Type value) const {
    SystemCall changed = *this;
    if constexpr (std::is_pointer_v<Type>) {
      changed.arguments_[index] = reinterpret_cast<long>(value);
    } else {
      changed.arguments_[index] = value;
    }
    return changed;
  }

  // A function that makes the call with another argument at `index`.
  auto replacing(size_t index) const {
    return [this, index](auto value) { return with(index, value)(); };
  }

  // Makes the call. Failure is -1 with errno set.
  long operator()() const {
    const auto [a, b, c, d, e, f] = arguments_;
    return SEEDPIN_LIBC(syscall)(number_, a, b, c, d, e, f);
  }

 private:
  long number_;
  std::array<long, 6> arguments_;
};

using SystemCallHandler = long (*)(const SystemCall&);

// Null for a call that needs nothing.
SystemCallHandler find_system_call_handler(long number);

// Failure is -1 with errno set.
long make_system_call(const SystemCall& call);
// For a program that goes straight to the kernel. Failure is a negative errno.
long make_kernel_call(const SystemCall& call);

}  // namespace seedpin
