// One function, and one file, for each command. Each returns its exit status, or throws Refusal.
#pragma once

#include "trials/plan.h"
#include "trials/reports.h"

namespace seedpin {

// Why a series ended early.
struct Abort {
  int status = 0;
  std::string error;  // Empty for an interruption.

  std::string get_verdict() const { return error.empty() ? "interrupted" : "error"; }
};

// Runs `body`. If that is interrupted or throws, it says so.
std::optional<Abort> catch_abort(const std::function<void()>& body);

// What the commands that run a series share.
struct Series {
  Engine& engine;
  ReportFile json;
  ReportFile junit;
  bool quiet = false;
  bool has_write_error = false;

  // Reports an error in `write`, and goes on, so that the other results are still written.
  void write_result(const std::function<void()>& write);
  // Says what could not be pinned, and writes the reports. Returns `status`, unless a result could
  // not be written.
  int conclude(const Findings& findings, Summary summary, const std::optional<Abort>& abort,
               int status);
};

struct HuntOptions {
  std::optional<uint64_t> runs;
  std::optional<Nanos> length;
  Variety variety;
  uint64_t shard = 1;
  uint64_t shards = 1;
  bool keeps_going = false;
  bool has_epoch = false;
  std::filesystem::path list;  // Empty unless findings are to be saved.
};

int hunt(Series& series, const HuntOptions& options);
int sample(Series& series, uint64_t runs, uint64_t least_passes);
int regress(Series& series, const std::filesystem::path& list);
int explain(Engine& engine, bool quiet);
int check(Engine& engine, uint64_t runs, bool quiet);
[[noreturn]] void trace(const Replay& replay, ReportFile json, bool quiet);

// The Wilson interval for 95%.
std::pair<double, double> pass_rate_interval(uint64_t passes, uint64_t runs);

}  // namespace seedpin
