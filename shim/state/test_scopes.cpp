#include "state/test_scopes.h"

#include "core/test_names.h"
#include "core/variables.h"
#include "os/startup.h"
#include "state/entropy.h"
#include "state/lineage.h"
#include "state/wall_clock.h"

namespace seedpin::test_scopes {
namespace {

// The run's own choice outlasts a cleared environment.
bool is_on(const char* name, bool in_this_run) {
  const Text text = trim(find_variable(os::start_vectors().environment, name));
  const Parsed<bool> parsed = parse_switch(text);
  return parsed.problem.empty() ? parsed.value : in_this_run;
}

enum class Phase : uint8_t { before_first_file, at_first_file, running };
constinit std::atomic<Phase> phase = Phase::before_first_file;

void step_to_next_test(Nanos extra) {
  clock::add_fixed_step(test_step - (clock::get_time() % test_step) + extra, StepCause::test);
}

}  // namespace

bool are_wanted() {
  return (entropy::is_seeded() || wall_clock::is_pinned()) &&
         is_on(variable::plugins, !process.run->tests.without_plugins);
}

bool enter(Text name) {
  name = portable_test_name(name, process.root);
  if (wall_clock::is_pinned()) {
    Phase expected = Phase::at_first_file;
    const bool is_first = phase.compare_exchange_strong(expected, Phase::running);
    step_to_next_test(is_first ? get_worker_step(hash(name)) : 0);
    clock::record_test_start();
  }
  if (!entropy::is_seeded()) return false;
  lineage::enter_next_scope(name);
  return true;
}

bool share(Text name) {
  if (!entropy::is_seeded()) return false;
  lineage::enter_scope(portable_test_name(name, process.root));
  return true;
}

bool start_file() {
  if (!wall_clock::is_pinned()) return false;
  if (!is_on(variable::rewind, process.run->tests.rewinds)) {
    Phase expected = Phase::before_first_file;
    phase.compare_exchange_strong(expected, Phase::at_first_file);
    return false;
  }
  step_to_next_test(0);
  const Nanos start = process.settings.epoch.value_or(0) + process.run->tests.epoch_fraction;
  clock::set_wall_at_zero(start - clock::get_time() - process.run->clock.advanced);
  return true;
}

bool has_runner_clock() {
  return wall_clock::is_pinned() && seedpin::has_runner_clock(process.settings.format);
}

}  // namespace seedpin::test_scopes
