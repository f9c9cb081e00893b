#include "runtimes/javascript.h"

#include <unistd.h>

#include "os/hook.h"
#include "os/startup.h"
#include "runtimes/runtimes.h"
#include "state/entropy.h"
#include "state/wall_clock.h"

namespace seedpin {
namespace {

constinit std::atomic<bool> prelude_has_run = false;
constinit bool is_deno = false;

// The V8 of Node and Deno lies in the library that has this.
os::Symbol find_runtime_symbol(Text name) {
  for (os::Library library = os::Library::main_program(); library; library = library.next()) {
    if (const os::Symbol symbol = library.find(name)) return symbol;
  }
  return {};
}

bool hosts_node_addons() {
  return static_cast<bool>(os::Library::main_program().find("napi_create_object"));
}

// Threads that start before the prelude are the runtime's own, such as V8's workers.
void expect_prelude() {
  process.is_runtime_thread = [](const void*) { return !prelude_has_run.load(); };
  process.runtime_code = find_runtime_symbol("node_module_register").as<const void>();
}

// The calling thread's libuv loop. Another one, as in execSync, reports no timers.
int find_event_queue() {
  const os::Symbol get_isolate = find_runtime_symbol("_ZN2v87Isolate10GetCurrentEv");
  const os::Symbol get_loop = find_runtime_symbol("_ZN4node19GetCurrentEventLoopEPN2v87IsolateE");
  const os::Symbol get_queue = find_runtime_symbol("uv_backend_fd");
  if (!process.is_node() || !get_isolate || !get_loop || !get_queue) return Thread::any_queue;
  void* loop = get_loop.as<void*(void*)>()(get_isolate.as<void*()>()());
  return loop != nullptr ? get_queue.as<int(void*)>()(loop) : Thread::any_queue;
}

// Under these Node would refuse to load the prelude, or would save it in a snapshot.
bool rules_out_prelude(Text options) {
  return contains(options, "-permission") || contains(options, "-policy") ||
         contains(options, "-snapshot");
}

bool needs_node_prelude(Text user_options) {
  const auto is_obstacle = [](Text argument) {
    return argument.starts_with("--") && rules_out_prelude(argument);
  };
  return process.is_node() && (entropy::is_seeded() || wall_clock::is_pinned()) &&
         !rules_out_prelude(user_options) &&
         std::ranges::none_of(os::start_vectors().arguments, is_obstacle);
}

bool needs_timers_prelude() { return wall_clock::is_pinned() && clock::is_counting(); }

// Puts `option`, with the path of the prelude `name` in `quote`s, before the user's `value`.
const char* add_prelude(Text option, Text quote, Text name, const char* value) {
  Path prelude;
  if (prelude_has_run || !runtimes::find_companion(name, prelude) ||
      prelude.text().find_first_of(quote.empty() ? "\"\\' " : "\"\\") != Text::npos) {
    return value;
  }
  auto& options = runtimes::startup_value();
  options << option << quote << prelude.text() << quote << " " << (value != nullptr ? value : "");
  return options.overflowed() ? value : options.c_str();
}

const char* get_node_options(const char* value) {
  const bool is_node = needs_node_prelude(value != nullptr ? value : "");
  if (!is_node && !(is_deno && needs_timers_prelude())) return value;
  const char* options =
      add_prelude("--require ", "\"", is_node ? "node_prelude.cjs" : "timers_prelude.cjs", value);
  if (options != value) expect_prelude();
  return options;
}

// Bun starts its own threads at any time. Its sleeps are not V8's, and Bun.sleepSync must count.
const char* get_bun_options(const char* value) {
  if (!needs_timers_prelude() || process.is_node() || !hosts_node_addons()) return value;
  process.is_runtime_thread = [](const void* start_routine) {
    return os::Library::containing(start_routine) == os::Library::main_program();
  };
  return add_prelude("--preload=", "", "timers_prelude.cjs", value);
}

// Any program may read a variable of Deno's, but few of those also host Node's add-ons.
const char* detect_deno(const char* value) {
  is_deno = is_deno || (engage() && !process.is_node() && hosts_node_addons());
  return value;
}

}  // namespace

SEEDPIN_RUNTIME{.variable = "NODE_OPTIONS", .answer = get_node_options};
SEEDPIN_RUNTIME{.variable = "BUN_OPTIONS", .answer = get_bun_options};
SEEDPIN_RUNTIME{.variable = "DENO_*", .answer = detect_deno};

void javascript::handle_request(Text request) {
  prelude_has_run = true;
  if (!clock::is_counting() || !wall_clock::is_pinned()) return;
  const bool is_tentative = consume(request, "~");
  if (const uint64_t due = parse_seed(request).value; due != 0 && due < latest_time / microsecond) {
    clock::discard_tentative_step();
    const auto time = static_cast<Nanos>(due) * microsecond;
    is_tentative ? clock::step_tentatively_to(time) : clock::step_to(time, StepCause::timer);
  } else if (request == "peek") {
    thread.peeks = true;
    clock::disable_fast_readings();
  } else if (request == "confirm") {
    clock::receive_time(clock::get_time());
  } else if (request == "discard") {
    clock::discard_tentative_step();
  } else if (request == "timers") {
    clock::start_thread(clock::send_time(), false);
    thread.reporting_queue = find_event_queue();
  }
}

// Deno needs a permission to test a path, so its prelude spells each request in numbers that no
// descriptor has: three characters each, and none at the end.
SEEDPIN_HOOK(int, isatty, int fd) {
  constexpr int marker = 0x5E << 24;
  if (!is_deno || (fd & ~0xFFFFFF) != marker) return real_isatty(fd);
  static constinit thread_local std::array<char, 24> request{};
  static constinit thread_local uint8_t size = 0;
  for (int characters = fd - marker; characters != 0 && size < request.size(); characters >>= 8) {
    request[size++] = static_cast<char>(characters);
  }
  if (fd == marker) javascript::handle_request({request.data(), std::exchange(size, 0)});
  return 1;
}

}  // namespace seedpin
