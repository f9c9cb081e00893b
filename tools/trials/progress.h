// Shows how a series is going: one line that changes on a terminal, and plain lines elsewhere.
#pragma once

#include "trials/findings.h"

namespace seedpin {

class Progress {
 public:
  // `total` is zero if it is not known.
  Progress(Findings& findings, uint64_t total, bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase_line(); }

  // Passes it on to the findings.
  void add(const Result& result);
  // Call before printing anything else.
  void erase_line() const;

 private:
  Findings& findings_;
  uint64_t total_;
  bool quiet_;
  bool is_terminal_;
  Nanos start_;
  Nanos last_shown_;
};

}  // namespace seedpin
