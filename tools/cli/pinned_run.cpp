#include "cli/pinned_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "cli/console.h"
#include "cli/format.h"
#include "cli/helpers.h"
#include "cli/library.h"
#include "core/handoff.h"
#include "os/preload.h"
#include "os/run_start.h"
#include "os/shared_run.h"
#include "os/system.h"
#include "os/version_cache.h"

namespace seedpin {
namespace {

constexpr int status_cannot_execute = 126;
constexpr int status_not_found = 127;

Variables environment_for(Pin pin, const RunAddress& address,
                          const std::filesystem::path& library) {
  pin.epoch = round_down(pin.epoch, second);
  Variables variables = pin.variables();
  variables.emplace_back(variable::run, spell(address).text());
  variables.emplace_back(os::preload_variable, preload_list(library));
  // The library's own default is lost on a program that defines __asan_default_options.
  const std::string asan_options = environment_value("ASAN_OPTIONS");
  variables.emplace_back("ASAN_OPTIONS", "verify_asan_link_order=0" +
                                             (asan_options.empty() ? "" : ":" + asan_options));
  return variables;
}

void start_clock(RunClock& clock, const Pin& pin) {
  clock.has_default_epoch = pin.epoch == pin.default_epoch;
  clock.has_default_mode = !pin.clock;
  os::record_run_start(clock, 0);
  // The timeline then began at the epoch, so that following real time gives the real date.
  if (clock.has_default_epoch) {
    clock.monotonic_start -= clock.real_start - pin.epoch;
    clock.real_start = pin.epoch;
    clock.file_clock_start = std::min(clock.file_clock_start, pin.epoch);
  }
  // The command is shown whole seconds, which any test can parse.
  clock.advanced = pin.epoch % second;
}

// It is outside the run, but its answers do not depend on the date.
void add_fixture_server(ServerSet& servers, Text url) {
  if (consume(url, "http://127.0.0.1:")) {
    servers.insert(static_cast<uint16_t>(parse_seed(split_at(url, "/").first).value));
  }
}

template <class State>
std::shared_ptr<State> share(RunAddress& address) {
  auto* state = os::create_shared<State>(address);
  if (state == nullptr || !os::can_attach(address, sizeof(State))) {
    throw Refusal(
        format_text("cannot share the run's state: this needs memfd_create, /proc, and "
                    "no file size or address space limit below {} MiB",
                    (sizeof(State) >> 20) + 1));
  }
  return {state, [address](State* own) { os::release_shared(own, address, sizeof(State)); }};
}

}  // namespace

// A path with a space is reached through a descriptor for its folder, which stays open.
std::filesystem::path library_for_runs() {
  std::filesystem::path library = working_library();
  if (os::can_be_listed(library.native())) return library;
  const int folder = open(library.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  std::filesystem::path indirect =
      os::descriptor_path(getpid(), folder).text() / library.filename();
  if (os::is_regular_file(indirect.c_str())) return indirect;
  throw Refusal(
      format_text("{} cannot hold the path {}", os::preload_variable, printable(library.native())));
}

Nanos monotonic_now() {
  timespec now{};
  clock_gettime(os::monotonic_clock, &now);
  return to_nanos(now);
}

PinnedRun::PinnedRun(const std::filesystem::path& library, const Pin& pin, Words command,
                     Variables extra)
    : command_(std::move(command)), variables_(std::move(extra)) {
  for (std::string& word : command_) arguments_.push_back(word.data());
  arguments_.push_back(nullptr);
  RunAddress address;
  state_ = share<RunState>(address);
  start_clock(state_->clock, pin);
  state_->address_limits = os::get_address_limits();
  for (const auto& [name, value] : variables_) add_fixture_server(state_->servers, value);
  state_->tests = pin.test_settings();
  const bool preloads = examine_program(library, pin);
  const Variables own = environment_for(pin, address, preloads ? library : "");
  variables_.insert(variables_.end(), own.begin(), own.end());
}

// Returns whether it is to be given the library.
bool PinnedRun::examine_program(const std::filesystem::path& library, const Pin& pin) {
  os::find_program(command_[0].c_str(), std::getenv("PATH"), path_);
  const bool skips = is_skipped_by_path(path_.text(), pin.skip);
  approach_.gap = skips ? Gap::skipped : os::obstacle_in(path_.c_str());
  if (!skips) {
    approach_.try_detour(path_.c_str(), library.c_str(),
                         {arguments_[0], arguments_.data(), environ}, detour_);
  }
  if (approach_.detour != nullptr || approach_.gap == Gap::static_program) require_launcher();
  if (approach_.gap) state_->notes.add(*approach_.gap, base_name(path_.text()));
  return !skips && approach_.accepts_library();
}

std::shared_ptr<TraceLog> PinnedRun::trace() const { return share<TraceLog>(state_->trace); }

void PinnedRun::supervise() const { os::supervise(*state_); }

void PinnedRun::save_file_versions() const { os::save_file_versions(*state_, environ); }

std::string PinnedRun::exec() const {
  for (const auto& [name, value] : variables_) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
  const os::Command given{path_.overflowed() ? arguments_[0] : path_.c_str(), arguments_.data(),
                          environ};
  std::vector<const char*> room(detour_.room_for(given));
  const os::Command command = detour_ ? detour_.take(given, room.data()) : given;
  execvp(command.name, command.arguments);
  return std::to_string(errno);
}

void refuse_command(const std::string& program, const std::string& complaint) {
  const int error = std::stoi(complaint);
  std::string cause = std::strerror(error);
  if (error == ENOENT && !contains(program, "/")) cause = "command not found";
  if (error == ENOENT && contains(program, " ")) cause += " (for a shell command, use sh -c '...')";
  if (error == ENOENT && contains(program, "=")) {
    cause += " (to set a variable, use env NAME=value command)";
  }
  if (error == ENOENT && contains(program, "/") && os::is_regular_file(program.c_str())) {
    cause = "its interpreter is missing (check its #! line, and for Windows line endings)";
  }
  throw Refusal(format_text("cannot run '{}': {}", printable(program), cause),
                error == ENOENT ? status_not_found : status_cannot_execute);
}

}  // namespace seedpin
