#include "state/lineage.h"

#include "clock/clock.h"
#include "os/clocks.h"
#include "os/startup.h"
#include "os/system.h"
#include "state/process.h"
#include "state/thread.h"
#include "state/tracing.h"

namespace seedpin::lineage {
namespace {

// How long a sibling may take to load before it is passed. It may be busy or dead.
constexpr Nanos patience = 500 * millisecond;

constinit std::optional<Key> unclaimed;

void wait_for_turn() {
  TicketQueue& queue = process.run->tickets;
  Nanos deadline = 0;
  while (const Ticket ahead = process.ticket != 0 ? queue.ahead_of(process.ticket) : 0) {
    if (deadline == 0) deadline = os::monotonic_time() + patience;
    os::monotonic_time() < deadline ? os::nap(20 * microsecond) : queue.give_up(ahead);
  }
}

void give_up_ticket() { process.run->tickets.give_up(process.ticket.exchange(0)); }

// How many processes of the run were started in the same way before this one.
uint64_t claim(const Key& key) {
  if (const std::optional<uint32_t> count = process.run->claims.claim(key)) return *count;
  note(Gap::claims_full, "");
  return uint64_t{1} << 32 | process.run->unclaimed++;
}

Key in_series(const Key& first, uint64_t repeats) {
  return repeats == 0 ? first : derive(first, Label::repeat, repeats);
}

Key key_of_scope(Text name) { return scope_key(process.settings.seed.value_or(0), name); }

void take_key(const Key& key) {
  process.key = key;
  thread.rekey(key);
  const bool has_digits = process.settings.seed && process.settings.clock != ClockMode::frozen;
  clock::set_date_offset(
      has_digits ? static_cast<Nanos>(derive(key, Label::clock_digits).low % tick) : 0);
}

Origin private_origin(const Key& key) { return {key, CountedArguments::none, true}; }

// From here on its children are told apart by its key and their order.
void become_ordinary(const Key& origin) {
  process.origin = private_origin(origin);
  process.launcher = Launcher::none;
  process.scope_is_for_child = false;
  give_up_ticket();
}

void take_scope(const Key& key, Text name) {
  thread.is_main ? take_key(key) : thread.rekey(key);
  if (process.trace != nullptr) tracing::entered_scope(name);
  become_ordinary(key);
}

// The timing of a subshell that does more than start one program is its own affair.
void leave_launcher_if_subshell() {
  if (process.launcher == Launcher::shell && process.is_fork) become_ordinary(process.lineage);
}

Key child_lineage(uint32_t index) { return derive(thread.key, Label::child, index); }

Ticket ticket_for_child() {
  leave_launcher_if_subshell();
  if (process.launcher == Launcher::none) return 0;
  const Ticket own = process.ticket.exchange(0);
  return own != 0 ? own : process.run->tickets.take();
}

bool child_takes_scope() {
  return process.scope_is_for_child && process.launcher == Launcher::wrapper;
}

}  // namespace

void begin(const Program& program, const Handoff& handoff, Text scope) {
  process.launcher = program.launcher();
  process.origin = handoff.origin;
  // Whoever relayed it may have used it without a claim, and may relay it again.
  if (handoff.relayed && std::exchange(process.origin.is_private, false)) {
    process.origin.key = derive(handoff.origin.key, Label::relay);
  }
  process.ticket = handoff.ticket;
  process.scope = handoff.scope;
  const bool is_new_scope = !scope.empty() && hash(scope) != handoff.scope;
  if (is_new_scope) enter_scope_variable(scope);

  if (!is_new_scope || process.launcher != Launcher::none) {
    const Key first = program_key(process.origin, program.invocation());
    wait_for_turn();
    // Most processes never pass their origin on, and so need no claim.
    if (std::exchange(process.origin.is_private, false) && process.launcher == Launcher::none) {
      unclaimed = first;
    }
    const uint64_t repeats = unclaimed ? 0 : claim(first);
    take_key(in_series(first, repeats));
    if (repeats != 0 && process.launcher == Launcher::none) become_ordinary(process.key);
  }

  if (process.launcher == Launcher::scheduler) process.origin.counted = CountedArguments::all;
  if (process.launcher != Launcher::wrapper && process.launcher != Launcher::shell) {
    give_up_ticket();
  }
}

void enter_scope(Text name) { take_scope(key_of_scope(name), name); }

void enter_next_scope(Text name) {
  const Key first = key_of_scope(name);
  take_scope(in_series(first, claim(first)), name);
}

// `env SEEDPIN_SCOPE=name ./test` means the scope for the test.
void enter_scope_variable(Text name) {
  process.scope = hash(name);
  if (process.launcher == Launcher::none) return enter_scope(name);
  process.origin = {key_of_scope(name), process.origin.counted};
  process.scope_is_for_child = true;
}

void before_fork() {
  thread.fork_ticket = ticket_for_child();
  ++thread.children;
}

void after_fork_in_child() {
  process.lineage = child_lineage(thread.children - 1);
  process.ticket = thread.fork_ticket;
  process.is_fork = true;
  process.scope_is_for_child = child_takes_scope();
  take_key(derive(process.lineage, Label::fork));
  if (process.launcher == Launcher::none) become_ordinary(process.lineage);
}

void pass_to_child(Handoff& handoff) {
  handoff.ticket = ticket_for_child();
  handoff.lineage = child_lineage(thread.children++);
  handoff.origin =
      process.launcher == Launcher::none ? private_origin(handoff.lineage) : process.origin;
  handoff.scope = child_takes_scope() ? 0 : process.scope;
}

void pass_in_place(Handoff& handoff) {
  if (unclaimed && !process.is_fork) {
    claim(*unclaimed);
    unclaimed.reset();
  }
  handoff.ticket = process.ticket;
  handoff.lineage = child_lineage(thread.children);
  handoff.origin = process.origin;
  handoff.scope = process.scope_is_for_child ? 0 : process.scope;
}

// Shells keep their variables to themselves, so a new scope shows only in a command's environment.
// There, only the shell's text tells `export`, after which commands must stay distinct, from a
// setting for the one command.
void pass_exported_scope(Handoff& handoff, Text scope) {
  if (!process.is_shell() || scope.empty() || hash(scope) == process.scope) return;
  constexpr Text statement = "export SEEDPIN_SCOPE";
  const auto has_statement = [&](Text text) { return contains(text, statement); };
  if (std::ranges::none_of(os::start_vectors().arguments, has_statement) &&
      !os::file_contains(process.script, statement)) {
    return;
  }
  handoff.origin = {key_of_scope(scope)};
  handoff.scope = hash(scope);
}

// A search of PATH tries one folder after another, and their number must not matter.
void child_did_not_start(const Handoff& handoff) {
  --thread.children;
  process.run->tickets.give_up(handoff.ticket);
}

void before_opening(int folder, const char* path) {
  struct stat status{};
  if (path != nullptr && os::file_status(folder, path, 0, status) && S_ISFIFO(status.st_mode)) {
    give_up_ticket();
  }
}

void stop_holding_up_siblings() {
  if (process.ticket == 0) return;
  leave_launcher_if_subshell();
  give_up_ticket();
}

}  // namespace seedpin::lineage
