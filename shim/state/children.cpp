#include "state/children.h"

#include <sys/wait.h>

#include <climits>
#include <csignal>

#include "os/preload.h"
#include "os/startup.h"
#include "os/system.h"
#include "os/version_cache.h"
#include "state/descriptors.h"
#include "state/lineage.h"
#include "state/wakeups.h"

namespace seedpin::children {
namespace {

bool is_supervised() { return process.supervisor.pid != 0 && !process.is_cut_off(); }

// The other signals come from outside, or from a pipeline that has had enough.
bool is_failure(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status) != 0;
  const int signal = WTERMSIG(wait_status);
  return signal != SIGPIPE && signal != SIGTERM && signal != SIGINT && signal != SIGHUP;
}

void log_end(pid_t pid, int wait_status) {
  ProcessLog& log = process.run->processes;
  if (process.launcher == Launcher::none && !process.is_shell()) log.excuse_tools_of(process.pid);
  log.reaped(pid, wait_status, is_failure(wait_status));
}

// A script may have set a secret variable that `seedpin run` does not have.
void log_expanded_variables(Path& words, Text operands) {
  constexpr size_t min_value_size = 6;
  if (operands.size() <= min_value_size) return;
  for (const Text entry : os::as_span(os::start_vectors().environment)) {
    const Text value = entry.substr(entry.find('=') + 1);
    if (value.size() >= min_value_size && operands.contains(value)) words << entry << Text("\0", 1);
  }
}

}  // namespace

void log_own_start(const Program& program, Arguments arguments) {
  if (!is_supervised()) return;
  ProcessLog& log = process.run->processes;
  log.close(process.pid);
  if (process.launcher != Launcher::none || process.is_skipped || program.is_temporary_go_test()) {
    return;
  }
  ProcessRecord* record = log.open(process.pid, os::is_running);
  if (record == nullptr) return;

  const Invocation& invocation = program.invocation();
  record->key = process.key;
  record->seed = process.settings.seed.value_or(0);
  record->start_time =
      clock::get_wall_time() - clock::get_date_offset() + clock::get_deferred_step();
  record->parent = static_cast<int32_t>(invocation.parent_pid);
  record->program_in_project = is_inside(invocation.executable, process.root);
  record->script_in_project = is_inside(invocation.script, process.root);
  record->is_utility =
      !record->program_in_project &&
      (is_inside(invocation.executable, "/usr/bin") || is_inside(invocation.executable, "/bin"));
  record->name = process.name;
  constexpr Text terminator("\0", 1);
  os::working_folder(record->words);
  record->words << terminator << program.command(arguments) << terminator;
  const size_t operands_offset = record->words.text().size();
  for (const Text argument : arguments.subspan(arguments.empty() ? 0 : 1)) {
    record->words << argument << terminator;
  }
  record->variables_offset = static_cast<uint32_t>(record->words.text().size());
  log_expanded_variables(record->words, record->words.text().substr(operands_offset));
}

void before_fork() {
  if (!engage()) return;
  lineage::before_fork();
  thread.fork_step = clock::add_child(process.launcher == Launcher::none);
}

void after_fork_in_child() {
  if (!thread.is_engaged) return;
  process.pid = os::process_id();
  clock::start_fork(process.pid, thread.fork_step);
  thread.is_main = true;
  thread.reporting_queue.reset();
  // daemon and forkpty replace descriptors unseen.
  descriptors::forget_range(0, UINT_MAX);
  lineage::after_fork_in_child();
}

void before_exit() {
  if (!engage() || os::process_id() != process.pid) return;
  lineage::stop_holding_up_siblings();
  clock::record_exit();
  // Without `seedpin run`, the run ends with its first process.
  if (process.supervisor.pid == 0 && process.run_address.pid == process.pid) {
    os::save_file_versions(*process.run, os::start_vectors().environment);
  }
  if (!clock::is_counting() || clock::export_time() == clock::get_start_time()) return;
  wakeups::send_to_parent();
  process.run->clock.latest.raise(clock::export_time());
}

void found_running() {
  if (engage()) clock::record_running_child();
}

void found_ended(pid_t pid) { wakeups::receive_from_child(pid); }

void reaped(pid_t pid, int wait_status, bool was_polling) {
  if (!engage() || WIFSTOPPED(wait_status) || WIFCONTINUED(wait_status)) return;
  if (is_supervised()) log_end(pid, wait_status);
  wakeups::receive_from_child(pid);
  clock::record_reaped_child(was_polling);
}

}  // namespace seedpin::children
