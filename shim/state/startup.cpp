#include "state/startup.h"

#include <unistd.h>

#include "clock/clock.h"
#include "core/variables.h"
#include "os/clocks.h"
#include "os/preload.h"
#include "os/run_start.h"
#include "os/shared_run.h"
#include "os/startup.h"
#include "os/system.h"
#include "state/children.h"
#include "state/entropy.h"
#include "state/key_files.h"
#include "state/lineage.h"
#include "state/process.h"
#include "state/program.h"
#include "state/stdio.h"
#include "state/thread.h"

namespace seedpin {
namespace {

constinit const char* handoff_value = nullptr;
constinit bool hides_preload = false;

[[noreturn]] void refuse(Text name, Text value, Text problem) {
  FixedText<400> message;
  message << "seedpin: " << name << " '" << value.substr(0, 100) << "' " << problem << "\n";
  os::write_error(message.text());
  os::exit_now(status_refused);
}

template <class Value>
std::optional<Value> read_setting(char** environment, const char* name,
                                  Parsed<Value> (*parse)(Text)) {
  const Text text = trim(find_variable(environment, name));
  if (text.empty()) return std::nullopt;
  const Parsed<Value> parsed = parse(text);
  if (!parsed.problem.empty()) refuse(name, text, parsed.problem);
  return parsed.value;
}

// A handoff from before a nested `seedpin run` belongs to the outer one.
std::optional<Handoff> receive_handoff(char** environment,
                                       const std::optional<RunAddress>& supervisor) {
  const Text text = find_variable(environment, variable::handoff);
  std::optional<Handoff> received = read_handoff(text);
  if (!received || (supervisor && supervisor != received->supervisor)) return std::nullopt;
  handoff_value = text.data();
  hides_preload = received->hides_preload;
  return received;
}

// A limit that the run inherited cannot be raised, so the log gives up most of its address space.
void attach_trace_log() {
  process.trace = os::attach_shared<TraceLog>(process.run->trace);
  if (process.trace == nullptr || !process.run->has_address_limit()) return;
  constexpr uintptr_t max_page_size = 1 << 16;
  for (const std::span<std::byte> unused : process.trace->limit_capacities()) {
    const auto start = reinterpret_cast<uintptr_t>(unused.data());
    const uintptr_t first_page = (start + max_page_size - 1) & -max_page_size;
    os::unreserve(reinterpret_cast<void*>(first_page),
                  ((start + unused.size()) & -max_page_size) - first_page);
  }
}

// A process that cannot open its run's state, such as one of another user, starts a new one and
// carries on from what it was told.
bool join_run(Handoff& handoff, bool has_parent) {
  process.supervisor = handoff.supervisor;
  process.run_address = handoff.run;
  process.run = os::attach_shared<RunState>(handoff.run);
  if (process.run != nullptr) {
    attach_trace_log();
    if (handoff.run.pid == process.pid) os::keep_across_exec(handoff.run, false);
    if (handoff.relayed || !has_parent) {
      handoff.time = std::max(handoff.time, process.run->clock.latest.get());
    }
    return true;
  }
  if (!has_parent && handoff.supervisor.pid != 0) return false;

  process.run = os::create_shared<RunState>(process.run_address);
  if (process.run == nullptr) refuse("the run's state", "", "could not be mapped: out of memory");
  os::record_run_start(process.run->clock, handoff.time);
  process.run->clock.advanced = handoff.advanced;
  process.run->address_limits = os::get_address_limits();
  if (!handoff.origin.is_private) handoff.origin.key = handoff.lineage;
  handoff.ticket = 0;
  return true;
}

// A seed or an epoch that differs from the parent's starts that half afresh.
void apply_settings(const Settings& own, Handoff& handoff, bool has_parent) {
  if (own.seed && own.seed != handoff.settings.seed) {
    handoff.settings.seed = own.seed;
    handoff.origin = {root_key(*own.seed)};
    handoff.scope = 0;
  }
  process.settings = handoff.settings;
  if (own.epoch) process.settings.epoch = own.epoch;
  clock::start_process({.run = process.run,
                        .settings = process.settings,
                        .start_time = handoff.time,
                        .deferred_step = handoff.deferred_step,
                        .wall_at_zero = handoff.wall_at_zero,
                        .pid = process.pid,
                        .on_step = stdio::hook,
                        .on_stall = [] { note(Gap::real_time); }});
  if (own.epoch && own.epoch != handoff.settings.epoch) {
    const Nanos elapsed = has_parent ? clock::get_time() + process.run->clock.advanced : 0;
    clock::set_wall_at_zero(*own.epoch - elapsed);
  }
}

// A copy that lasts, and is followed by a NUL.
Text keep(Text text) {
  SEEDPIN_TABLE_FIRST static constinit std::array<char, 2 * sizeof(Path) + longest_skip_list>
      storage{};
  static constinit size_t used = 0;
  char* const copy = storage.data() + used;
  const size_t size = text.copy(copy, storage.size() - used - 1);
  used += std::min(size + 1, storage.size() - used - 1);
  return {copy, size};
}

// The first process of a run decides it.
[[gnu::noinline]] Text find_root(char** environment) {
  const Text given = trim(find_variable(environment, variable::root));
  Path root;
  if (given.empty()) {
    os::find_project_root(root);
  } else if (!os::resolve(Path(given).c_str(), root)) {
    refuse(variable::root, given, "is not a folder that exists");
  }
  return keep(root.text());
}

void decide_what_to_pin(const Program& program, const Handoff& handoff, char** environment) {
  const Text key_tool = program.names().get_key_tool();
  const bool makes_real_key =
      !key_tool.empty() &&
      writes_lasting_key(key_tool, program.invocation().arguments, environment);
  const Text skipped = program.names().skipped_as(process.skip_list, makes_real_key);
  if (!skipped.empty() && !handoff.skipped) note(Gap::skipped, skipped);
  process.is_skipped = handoff.skipped || !skipped.empty();
  process.is_seeded = process.settings.seed && !process.is_skipped;
  process.pins_wall_clock =
      process.settings.epoch && !process.is_skipped && !program.names().compares_file_times();

  // Without the supervisor's own word, each call has to ask whether it is still there.
  const bool sees_end = !process.is_cut_off();
  process.entropy_gate.close();
  process.clock_gate.close();
  if (sees_end && process.is_seeded) process.entropy_gate.open_until(process.run->supervisor);
  if (sees_end && process.pins_wall_clock && process.trace == nullptr) {
    process.clock_gate.open_until(process.run->supervisor);
  }
  if (handoff.may_hold_public_socket) entropy::check_inherited_sockets();
}

bool start() {
  if (os::is_privileged() || !os::is_ahead_of_libc()) return false;
  const auto [arguments, environment] = os::start_vectors();
  const std::optional<RunAddress> supervisor =
      read_run_address(find_variable(environment, variable::run));
  const std::optional<Handoff> inherited = receive_handoff(environment, supervisor);
  const Settings own{read_setting(environment, variable::seed, parse_seed),
                     read_setting(environment, variable::epoch, parse_epoch)};
  const bool has_parent = inherited.has_value();
  if (!has_parent && !own.seed && !own.epoch) return false;

  Handoff handoff = inherited.value_or(Handoff{});
  if (!has_parent) handoff.run = handoff.supervisor = supervisor.value_or(RunAddress{});
  if (const auto mode = read_setting(environment, variable::clock, parse_clock_mode)) {
    handoff.settings.clock = *mode;
  }
  if (const auto format = read_setting(environment, variable::format, parse_seed_format)) {
    handoff.settings.format = *format;
  }
  process.pid = process.pid_at_exec = os::process_id();
  if (!join_run(handoff, has_parent)) return false;

  thread.is_main = true;
  apply_settings(own, handoff, has_parent);
  process.root = has_parent ? keep(handoff.root) : find_root(environment);
  process.skip_list =
      keep(read_setting(environment, variable::skip, parse_skip_list).value_or(handoff.skip_list));

  const Program program(arguments);
  process.name << program.name();
  process.family << program.family();
  if (process.is_shell()) process.script = keep(program.invocation().script).begin();
  process.is_valgrind = program.names().is_valgrind();
  if (program.is_build_step()) clock::make_process_background();
  decide_what_to_pin(program, handoff, environment);
  // Go's runtime finds the variable even after it is hidden, and passes it on without libc.
  if (has_parent) mark_as_relayed(const_cast<char*>(handoff_value), process.is_skipped);
  lineage::begin(program, handoff, trim(find_variable(environment, variable::scope)));
  children::log_own_start(program, arguments);
  return thread.is_engaged = true;
}

}  // namespace

bool start_process() {
  enum class Phase : uint8_t { not_started, idle, engaged };
  static constinit std::atomic<Phase> phase = Phase::not_started;
  if (phase.load(std::memory_order_acquire) == Phase::not_started) {
    // Starting a thread takes a hook, so there is only one yet.
    phase = Phase::idle;
    if (start()) phase = Phase::engaged;
  }
  return phase == Phase::engaged;
}

// The parent puts its additions first. Stepping over them leaves the stack as the kernel made it.
void hide_handoff() {
  if (handoff_value == nullptr || environ == nullptr || environ[0] == nullptr) return;
  if (value_of(environ[0], variable::handoff).value_or("").data() != handoff_value) return;
  ++environ;
  if (hides_preload && environ[0] != nullptr && value_of(environ[0], os::preload_variable)) {
    ++environ;
  }
}

}  // namespace seedpin
