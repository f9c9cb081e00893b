// Removes from a line of output what differs between two runs of any test runner: measured
// durations, process ids and temporary names.
#pragma once

#include <set>
#include <string>

#include "core/nanos.h"
#include "trials/output.h"

namespace seedpin {

struct NoiseFilter {
  // A longer time cannot have been measured in the run, so it is a value.
  Nanos max_duration = forever;
  // The known processes of the run, for labels that other numbers have too, as in `server[12]`.
  std::set<int64_t> pids{};
  std::string temporary_directory = get_temporary_directory();

  std::string normalize_line(Text line) const;
};

}  // namespace seedpin
