// Go makes its own system calls, reads the clock through the vDSO, and has a generator in each
// thread. So a few functions of its runtime are patched, whether or not the program links to libc.
#include "go/go.h"

#include <sys/auxv.h>
#include <sys/syscall.h>

#include "go/goroutines.h"
#include "go/patches.h"
#include "go/timers.h"
#include "hooks/linux/system_call.h"
#include "os/clocks.h"
#include "os/go.h"
#include "os/startup.h"
#include "os/system.h"
#include "state/entropy.h"
#include "state/wall_clock.h"

namespace seedpin::go {
namespace {

constinit GoFunctions functions;
constinit uintptr_t code_start = 0;

enum class Owner : uint8_t { other, math_rand, runtime, new_thread };

Owner look_up_owner(uintptr_t address) {
  const std::optional<uint32_t> index = functions.containing(address - code_start);
  if (!index) return Owner::other;
  const Text name = functions.name_onwards(*index);
  if (name.starts_with("math/rand")) return Owner::math_rand;
  if (name.starts_with("runtime.mrandinit")) return Owner::new_thread;
  return name.starts_with("runtime.") ? Owner::runtime : Owner::other;
}

Owner owner_of(uintptr_t address) {
  SEEDPIN_TABLE static constinit std::array<std::atomic<uint64_t>, 256> known;
  std::atomic<uint64_t>& slot = known[address % 251];
  uint64_t entry = slot.load(std::memory_order_relaxed);
  if (entry >> 8 != address) {
    slot = entry = address << 8 | static_cast<uint8_t>(look_up_owner(address));
  }
  return static_cast<Owner>(entry & 0xFF);
}

// runtime.rand. Maps have a stream of their own, since caches and pools make them as they please.
void draw(Registers& registers) {
  const Owner owner = owner_of(registers.caller());
  if (owner == Owner::new_thread) {
    registers.ax =
        static_cast<int64_t>(stream_word(process.key, registers.goroutine + os::monotonic_time()));
    return;
  }
  Goroutine& goroutine = goroutine_at(registers.goroutine);
  if (owner != Owner::math_rand) {
    registers.ax = static_cast<int64_t>(stream_word(goroutine.maps.key, goroutine.maps.next++));
  } else if (!entropy::is_seeded()) {
    os::real_entropy(&registers.ax, sizeof registers.ax);
  } else if (process.trace == nullptr) {
    registers.ax = static_cast<int64_t>(entropy::next_word(goroutine.rand));
  } else {
    const ActingAs acting(goroutine);
    registers.ax = static_cast<int64_t>(entropy::next_word(goroutine.rand));
  }
}

// runtime.vgetrandom takes a slice, and returns its length and whether it filled it.
void draw_bytes(Registers& registers) {
  const ActingAs acting(goroutine_at(registers.goroutine));
  const bool is_seeded = entropy::is_seeded();
  if (is_seeded) entropy::fill(reinterpret_cast<void*>(registers.ax), registers.bx);
  registers.ax = std::exchange(registers.bx, is_seeded ? 1 : 0);
}

// The collector dates its cycles, which must not move the clock.
Nanos wall_time_for(const Registers& registers) {
  if (!wall_clock::can_read_fast() && !wall_clock::is_pinned()) {
    return os::real_time(CLOCK_REALTIME);
  }
  if (owner_of(registers.caller()) == Owner::runtime) return clock::get_wall_time();
  if (wall_clock::can_read_fast()) return wall_clock::read_fast();
  const ActingAs acting(goroutine_at(registers.goroutine));
  return wall_clock::read_slow_path();
}

// time.now returns seconds, nanoseconds and the monotonic clock.
void read_clocks(Registers& registers) {
  const timespec wall = to_timespec(wall_time_for(registers));
  registers.ax = wall.tv_sec;
  registers.bx = wall.tv_nsec;
  registers.cx = os::monotonic_time();
}

void handle_system_call(Registers& registers) {
  Goroutine& goroutine = goroutine_at(registers.goroutine);
  const ActingAs acting(goroutine);
  if (registers.ax == SYS_execve) ++goroutine.children;  // A vfork child does not come back.
  registers.ax = make_kernel_call(
      {registers.ax,
       {registers.di, registers.si, registers.dx, registers.r10, registers.r8, registers.r9}});
  registers.resume += 2;
}

// runtime.newproc1 is told the creator. Only a function that it calls is told the new goroutine.
struct Creation {
  uintptr_t creator = 0;
  uintptr_t place = 0;
};
constinit thread_local Creation creation;

void begin_creating(Registers& registers) {
  creation = {static_cast<uintptr_t>(registers.bx), static_cast<uintptr_t>(registers.cx)};
}

void finish_creating(Registers& registers) {
  if (creation.place == 0) return;
  start_goroutine(registers.ax, creation.creator,
                  owner_of(std::exchange(creation.place, 0)) == Owner::runtime);
}

void note_timer(Registers& registers) {
  if (clock::is_counting() && !clock::is_background() &&
      !goroutine_at(registers.goroutine).is_runtimes) {
    set_timer(registers.ax, registers.bx, registers.cx);
  }
}

// The scheduler's own event loop is left out, since Go reports its timers.
void route_system_calls() {
  for (long number = 0; number < system_call_count; ++number) {
    const bool is_scheduler = number == SYS_epoll_pwait || number == SYS_epoll_ctl;
    if (!is_scheduler && find_system_call_handler(number) != nullptr) route(number);
  }
}

bool patch_runtime() {
  using enum Patch::Kind;
  constexpr Text frame = "\x55\x48\x89\xE5\x48\x83\xEC";
  constexpr Text call_with_six = "\x49\x89\xF2\x48\x89\xFA\x48\x89\xCE\x48\x89\xDF\x0F\x05";
  constexpr Text call_to_exit("\x8B\x7C\x24\x08\xB8\xE7\0\0\0\x0F\x05", 11);
  constexpr uint32_t unstated = 1U << 31;
  const bool is_recent = functions.code_start() == 0;
  std::array patches{
      Patch{is_recent ? "internal/runtime/syscall/linux.Syscall6"
                      : "internal/runtime/syscall.Syscall6",
            system_call,
            handle_system_call,
            {unstated, unstated},
            call_with_six},
      Patch{"runtime.exit", system_call, handle_system_call, {4, 4}, call_to_exit},
      Patch{"time.now", instead, read_clocks, {24, 24}, frame},
      Patch{"time.Sleep", before, [](Registers& in) { before_sleeping(in.ax); }, {8, 8}, {}, true},
      Patch{"runtime.(*timer).modify", before, note_timer, {56, 56}},
      Patch{"runtime.(*timer).unlockAndRun",
            before,
            [](Registers& in) { run_timer(in.ax); },
            {16, 24}},
      Patch{"runtime.newproc1", before, begin_creating, {32, 32}},
      Patch{"runtime.isSystemGoroutine", before, finish_creating, {16, 16}},
      Patch{"runtime.rand", instead, draw, {0, 0}, frame},
      Patch{"runtime.vgetrandom", instead, draw_bytes, {32, 32}, {}, true}};
  const size_t for_entropy = 2;
  route_system_calls();
  // Nearly every program has this function, soon after the runtime.
  return apply(functions, code_start,
               std::span(patches).first(patches.size() - (process.settings.seed ? 0 : for_entropy)),
               "sync.(*Mutex)");
}

bool is_go_test() {
  return process.name.text() == "go" &&
         std::ranges::count(os::start_vectors().arguments, Text("test")) > 0;
}

// Or `go test` would answer with a result from another seed, and keep this one for a plain run.
bool patch_test_cache() {
  std::array patches{Patch{"cmd/go/internal/test.(*runCache).tryCacheWithID",
                           Patch::Kind::instead,
                           [](Registers& out) { out.ax = 0; },
                           {40, 40}}};
  return apply(functions, code_start, patches, {});
}

bool pin(const os::GoProgram& program) {
  functions = GoFunctions(program.function_table);
  code_start = program.code_start != 0 ? program.code_start : functions.code_start();
  if (code_start == 0 || !reserve_goroutines() || !reserve_timers() || !patch_runtime()) {
    return false;
  }
  process.is_go = true;
  clock::disable_throttle();
  os::expect_threads();
  if (!is_go_test()) return true;
  // It runs its packages' tests in any order, and none may depend on another.
  process.starts_children_together = clock::is_counting();
  return patch_test_cache();
}

}  // namespace

bool adapt(bool is_static) {
  const std::optional<os::GoProgram> program =
      process.is_skipped ? std::nullopt : os::own_go_program();
  if (!program) return false;
  // One that has a loader but no libc takes the library's thread-local storage for itself.
  if ((!is_static && !(program->uses_libc && open_gate())) || !pin(*program)) {
    note(Gap::go_runtime);
  } else if (!is_static) {
    entropy::seed_startup_bytes(reinterpret_cast<void*>(getauxval(AT_RANDOM)));
  }
  return true;
}

}  // namespace seedpin::go
