// The failures among many trials: their logs and their groups.
#pragma once

#include <filesystem>
#include <vector>

#include "trials/engine.h"
#include "trials/excerpt.h"

namespace seedpin {

struct Failure {
  Trial trial;
  std::string ending;
  std::string log;
};

// Failures that look alike.
struct Finding {
  std::string signature;
  Excerpt excerpt;
  bool is_hang = false;
  std::vector<Failure> failures{};  // By number.
  std::optional<bool> replays{};    // Whether the first failed again.
};

// Equal for failures that look alike.
std::string get_signature(const Result& failure);

class Findings {
 public:
  // `name` tells this series' logs from others.
  Findings(Engine& engine, Text subcommand, const std::string& name);

  // Keeps the log of a failure, and returns it.
  const Failure* add(const Result& result);
  // Runs the first failure of each finding again.
  void confirm();
  // Forgets the failures, and removes their logs.
  void discard_failures();
  bool has_signature(const std::string& signature) const;

  const std::vector<Finding>& all() const { return findings_; }
  uint64_t runs() const { return runs_; }
  uint64_t passes() const { return passes_; }
  const Engine& engine() const { return engine_; }
  const std::string& subcommand() const { return subcommand_; }

  // With a replay line for the first failure of each, or for every one.
  void tell(bool every_failure) const;

 private:
  std::string keep_log(const Result& result) const;

  Engine& engine_;
  std::string subcommand_;
  std::filesystem::path log_folder_;
  std::vector<Finding> findings_;
  uint64_t runs_ = 0;
  uint64_t passes_ = 0;
};

}  // namespace seedpin
