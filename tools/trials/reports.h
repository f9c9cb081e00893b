// Results for other programs to read.
#pragma once

#include <fstream>

#include "trials/findings.h"

namespace seedpin {

// Opened at once, so that a bad path does not cost a long series. Throws Refusal.
class ReportFile {
 public:
  // Nothing for no report, and "-" for standard output.
  explicit ReportFile(const std::string& path);

  // Calls `write` if there is a report.
  void fill(const std::function<void(std::ostream&)>& write);
  bool is_standard_output() const { return path_ == "-"; }

 private:
  std::string path_;
  std::ofstream file_;  // Open from the start, so that the reader of a FIFO sees no early end.
};

struct Summary {
  std::string verdict;
  std::optional<uint64_t> seed{};
  std::optional<std::pair<double, double>> pass_rate_interval{};
  Words errors{};  // seedpin's own, and bad lines of a seed list.
};

void write_json(std::ostream& out, const Findings& findings, const Summary& summary);
void write_junit(std::ostream& out, const Findings& findings, const Summary& summary);
void write_json(std::ostream& out, const TraceLog& log, const std::string& zone);

}  // namespace seedpin
