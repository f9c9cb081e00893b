// Starts another program with the pin in its environment, even one that was cleared.
#pragma once

#include <alloca.h>

#include <cstddef>

#include "core/handoff.h"
#include "os/preload.h"
#include "os/scratch.h"
#include "state/thread.h"

namespace seedpin {

class Launch {
 public:
  enum class Kind : uint8_t { exec, exec_descriptor, spawn };

  Launch(Kind kind, const char* path, const os::Command& command);

  size_t storage_size() const;
  // The environment to start the program with, built in `storage`.
  char* const* environment(void* storage);
  const os::Detour* detour() const { return approach_.detour; }

  void failed() const;

 private:
  void choose_treatment(const char* path, const os::Command& command, bool may_detour);
  void fill_in_handoff();

  enum class Treatment : uint8_t { pin, leave_alone, remove_library };

  Treatment treatment_ = Treatment::pin;
  bool is_new_process_ = false;
  bool is_out_of_reach_ = false;
  bool keeps_run_open_ = false;
  char* const* given_;
  size_t given_count_ = 0;
  Text preload_;
  Handoff handoff_;
  os::Approach approach_;
  os::Scratch detour_memory_;
};

using os::Command;

// `path` is the program's file. `start` takes a Command, and returns zero if the program started.
template <class Start>
int launch(Launch::Kind kind, const char* path, Command command, Start start) {
  if (path == nullptr || !engage()) return start(command);
  Launch plan(kind, path, command);
  const os::Detour* detour = plan.detour();
  const size_t arguments_size = detour != nullptr ? detour->room_for(command) * sizeof(char*) : 0;
  const size_t size = arguments_size + plan.storage_size();
  // A typical environment fits a signal stack, which saves a mapping.
  constexpr size_t max_stack_size = 2048;
  os::Scratch scratch;
  void* storage = size > max_stack_size ? scratch.allocate(size) : nullptr;
  if (storage == nullptr) storage = alloca(size);
  command.environment = plan.environment(static_cast<char*>(storage) + arguments_size);
  if (detour != nullptr) command = detour->take(command, static_cast<const char**>(storage));
  const int result = start(command);
  if (result != 0) plan.failed();
  return result;
}

// Calls `use` with the path that `fill` writes to a FixedText. Only a long path gets a full buffer.
template <class Fill, class Use>
auto with_path(Fill fill, Use use) {
  FixedText<256> short_path;
  fill(short_path);
  os::Scratch scratch;
  Path* long_path = short_path.overflowed() ? scratch.create<Path>() : nullptr;
  if (long_path != nullptr) fill(*long_path);
  return use(long_path != nullptr ? long_path->c_str() : short_path.c_str());
}

}  // namespace seedpin
