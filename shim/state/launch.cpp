#include "state/launch.h"

#include <unistd.h>

#include "core/variables.h"
#include "os/preload.h"
#include "os/shared_run.h"
#include "os/symbols.h"
#include "os/system.h"
#include "state/lineage.h"
#include "state/wakeups.h"

namespace seedpin {
namespace {

const char* library_path() { return os::Library::seedpin().path(); }

char* append(char* out, Text text) { return out + text.copy(out, text.size()); }

bool lists_library(Text preload) {
  for (Text entry; !(entry = next_item(preload, os::preload_separators)).empty();) {
    if (base_name(entry) == os::library_name || entry == library_path()) return true;
  }
  return false;
}

// Another user may be unable to read it.
bool can_preload_library() {
  return os::can_be_listed(library_path()) && os::is_accessible(library_path(), R_OK);
}

// Valgrind's tools are static, but go on to load the program with its own loader.
std::optional<Gap> obstacle_in(const char* path) {
  const std::optional<Gap> gap = os::obstacle_in(path);
  return process.is_valgrind && gap == Gap::static_program ? std::nullopt : gap;
}

Nanos time_to_start_at() {
  return process.starts_children_together ? clock::get_start_time()
                                          : round_down(clock::export_time(), tick);
}

}  // namespace

Launch::Launch(Kind kind, const char* path, const os::Command& command)
    : given_(command.environment) {
  for (; given_ != nullptr && given_[given_count_] != nullptr; ++given_count_) {
    preload_ = value_of(given_[given_count_], os::preload_variable).value_or(preload_);
  }
  // vfork has no hook, because the child would return through its frame.
  is_new_process_ = kind == Kind::spawn || os::process_id() != process.pid;
  choose_treatment(path, command, kind != Kind::exec_descriptor);
  fill_in_handoff();
}

void Launch::choose_treatment(const char* path, const os::Command& command, bool may_detour) {
  const std::optional<RunAddress> run = read_run_address(find_variable(given_, variable::run));
  const bool is_nested_run = run && run != process.supervisor;
  if (is_nested_run || run_has_ended()) {
    treatment_ = is_nested_run ? Treatment::leave_alone : Treatment::remove_library;
    is_out_of_reach_ = true;
    return;
  }

  std::optional<Gap>& gap = approach_.gap = obstacle_in(path);
  const bool can_attach = os::can_attach(process.run_address);
  if (can_attach) handoff_.run = process.run_address;
  const bool will_load = (can_attach && lists_library(preload_)) || can_preload_library();
  const bool is_cut_off = !can_attach || !will_load;
  // A program that gets the library looks at the skip list itself.
  handoff_.skipped =
      (gap || is_cut_off) && (process.is_skipped || is_skipped_by_path(path, process.skip_list));
  if (gap && !handoff_.skipped && may_detour && !is_cut_off) {
    if (auto* storage = detour_memory_.create<os::Detour>()) {
      approach_.try_detour(path, library_path(), command, *storage);
    }
  }
  if (!will_load || !approach_.accepts_library()) treatment_ = Treatment::remove_library;
  if (!gap && is_cut_off) gap = Gap::cut_off;
  is_out_of_reach_ = gap.has_value();
  keeps_run_open_ = !gap && !is_new_process_ && process.run_address.pid == process.pid;
  if (!gap || process.is_skipped) return;

  note(handoff_.skipped ? Gap::skipped : *gap, base_name(path));
  if (gap != Gap::cut_off) handoff_.relayed = true;
}

void Launch::fill_in_handoff() {
  is_new_process_ ? lineage::pass_to_child(handoff_) : lineage::pass_in_place(handoff_);
  lineage::pass_exported_scope(handoff_, trim(find_variable(given_, variable::scope)));
  if (is_out_of_reach_) process.run->tickets.give_up(std::exchange(handoff_.ticket, 0));
  handoff_.deferred_step = is_new_process_ ? clock::add_child(process.launcher == Launcher::none)
                                           : clock::get_deferred_step();
  if (keeps_run_open_) os::keep_across_exec(process.run_address, true);

  handoff_.settings = process.settings;
  handoff_.supervisor = process.supervisor;
  handoff_.wall_at_zero = clock::get_wall_at_zero();
  handoff_.advanced = process.run->clock.advanced;
  handoff_.time = time_to_start_at();
  handoff_.skipped |= process.is_skipped;
  handoff_.hides_preload = preload_.data() == nullptr;
  handoff_.may_hold_public_socket = process.met_public_peer;
  handoff_.root = process.root;
  handoff_.skip_list = process.skip_list;
  process.run->clock.latest.raise(handoff_.time);
  // The next program in this process reports its end only if its own time has moved.
  if (!is_new_process_ && handoff_.time != clock::get_start_time()) {
    wakeups::send_to_parent();
  }
}

size_t Launch::storage_size() const {
  constexpr size_t names_and_numbers = 64 + sizeof(spell_numbers({}));
  return (given_count_ + 3) * sizeof(char*) + handoff_.root.size() + handoff_.skip_list.size() +
         preload_.size() + Text(library_path()).size() + names_and_numbers;
}

char* const* Launch::environment(void* storage) {
  if (treatment_ == Treatment::leave_alone) return given_;
  auto* const first = static_cast<char**>(storage);
  char** entry = first;
  char* out = reinterpret_cast<char*>(first + given_count_ + 3);

  const bool pins = treatment_ == Treatment::pin;
  if (pins) {
    *entry++ = out;
    out = append(append(append(out, variable::handoff), "="), spell_numbers(handoff_).text());
    out = append(append(out, handoff_.root), handoff_.skip_list);
    *out++ = '\0';
  }

  // The program's own preloads stay in front: a sanitizer's runtime insists on it.
  const bool rewrites_preload = pins != lists_library(preload_);
  if (rewrites_preload) {
    char* const start = out;
    char* const list = out = append(append(out, os::preload_variable), "=");
    const auto add = [&](Text library) {
      out = append(append(out, out == list ? "" : ":"), library);
    };
    os::for_each_other_preload(preload_, add);
    if (pins) add(library_path());
    *out = '\0';
    if (out != list) *entry++ = start;
  }

  for (char* given : std::span(given_, given_count_)) {
    const bool is_replaced = value_of(given, variable::handoff) ||
                             (rewrites_preload && value_of(given, os::preload_variable));
    if (!is_replaced) *entry++ = given;
  }
  *entry = nullptr;
  return first;
}

void Launch::failed() const {
  if (keeps_run_open_) os::keep_across_exec(process.run_address, false);
  if (!is_new_process_) return;
  clock::remove_failed_child(process.launcher == Launcher::none);
  lineage::child_did_not_start(handoff_);
}

}  // namespace seedpin
