// dyld sends every call to a function to the one that an __interpose entry pairs it with, except
// for the calls from this library.
#pragma once

#include <cstdarg>

#include "os/literal.h"
#include "os/macos/guard.h"
#include "os/unversioned_hook.h"  // IWYU pragma: export

namespace seedpin::os {

struct GuardedThread {
  static GuardState get();
  static void set(GuardState state);
  static bool prepare();
};

// Until this is called, all calls pass through. `prepare` touches the thread-local storage.
void open_hooks(void (*prepare)());
bool may_hook(const void* caller);

template <class Function, auto Address>
Function* as() {
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(Address));
}

template <class Function, auto Address, Literal Name>
struct Original {
  operator Function*() const { return as<Function, Address>(); }
};

template <class Result, class... Parameters, auto Address, Literal Name>
  requires(Name.text().starts_with("clock_gettime"))
struct Original<Result(Parameters...), Address, Name> {
  Result operator()(Parameters... values) const {
    return Guard<GuardedThread>::muted(
        [&] { return as<Result(Parameters...), Address>()(values...); });
  }
};

template <class Function>
struct Entry;

template <class Result, class... Parameters>
struct Entry<Result(Parameters...)> {
  template <auto Hook, auto Address>
  static Result enter(Parameters... values) {
    auto* next =
        may_hook(__builtin_return_address(0)) ? Hook : as<Result(Parameters...), Address>();
    [[clang::musttail]] return next(values...);
  }
};

// No hooked function takes more than two optional numbers.
template <class Result, class First, class Last>
struct Entry<Result(First, Last, ...)> {
  template <auto Hook, auto Address>
  static Result enter(First first, Last last, ...) {
    va_list optional;
    va_start(optional, last);
    const std::array numbers{va_arg(optional, int), va_arg(optional, int)};
    va_end(optional);
    auto* next =
        may_hook(__builtin_return_address(0)) ? Hook : as<Result(First, Last, ...), Address>();
    return next(first, last, numbers[0], numbers[1]);
  }
};

template <class Result, class First, class Second, class Last>
struct Entry<Result(First, Second, Last, ...)> {
  template <auto Hook, auto Address>
  static Result enter(First first, Second middle, Last last, ...) {
    va_list optional;
    va_start(optional, last);
    const int number = va_arg(optional, int);
    va_end(optional);
    auto* next = may_hook(__builtin_return_address(0))
                     ? Hook
                     : as<Result(First, Second, Last, ...), Address>();
    return next(first, middle, last, number);
  }
};

template <class Replacement, class Replaced>
struct Interposition {
  Replacement* replacement;
  Replaced* replaced;
};

}  // namespace seedpin::os

// The original is named through its declaration, which knows suffixes such as $INODE64.
#define SEEDPIN_DEFINE(Result, name, ...)                                                      \
  Result hook_##name(__VA_ARGS__);                                                             \
  [[gnu::used, gnu::section("__DATA,__interpose")]] static const ::seedpin::os::Interposition< \
      Result(__VA_ARGS__), decltype(::name)> interposition_##name{                             \
      ::seedpin::os::Entry<Result(__VA_ARGS__)>::enter<hook_##name, ::name>, ::name};          \
  Result hook_##name(__VA_ARGS__)

#define SEEDPIN_PROVIDE(Result, name, ...) \
  extern "C" [[gnu::visibility("default")]] Result name(__VA_ARGS__)

#define SEEDPIN_HOOK(Result, name, ...)                                                  \
  [[maybe_unused]] constexpr ::seedpin::os::Original<Result(__VA_ARGS__), ::name, #name> \
      real_##name;                                                                       \
  SEEDPIN_DEFINE(Result, name, __VA_ARGS__)

#define SEEDPIN_LIBC(name) (::name)
