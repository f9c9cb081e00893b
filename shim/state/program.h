// Which program this process runs.
#pragma once

#include "core/identity.h"
#include "core/programs.h"

namespace seedpin {

class Program {
 public:
  explicit Program(Arguments arguments);

  const ProgramNames& names() const { return names_; }
  Text name() const;
  Text family() const { return family_; }
  Launcher launcher() const;
  // Its work depends on a cache or on the number of jobs, so it must not move the clock.
  bool is_build_step() const;
  // One that `go test` has built, and will delete.
  bool is_temporary_go_test() const {
    return contains(executable_.text(), "/go-build") && executable_.text().ends_with(".test");
  }
  // What to type to start it again from the same folder.
  Text command(Arguments arguments) const;
  const Invocation& invocation() const { return invocation_; }

 private:
  ProgramNames find_names(Arguments arguments);

  Path executable_;
  Path script_path_;
  Text family_;
  Script script_;
  Arguments operands_;
  ProgramNames names_;
  Invocation invocation_;
};

}  // namespace seedpin
