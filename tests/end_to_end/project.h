// A scratch folder in which shell commands run, with seedpin and the test programs on PATH.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/format.h"

using seedpin::format_text;

using Lines = std::vector<std::string>;

struct Outcome {
  int status = 0;  // As a shell reports it.
  std::string out;
  std::string err;
};

class Project {
 public:
  Project();
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project();

  const std::filesystem::path& folder() const { return folder_; }
  void write(const std::string& name, const std::string& text) const;

  // $LIBRARY is the library. Nothing is pinned unless the command says so.
  Outcome shell(const std::string& command) const;

  // Each requires success, and returns the output without its last newline.
  std::string native(const std::string& command) const;
  std::string pinned(const std::string& command, const std::string& options = "") const;
  std::string preloaded(const std::string& command) const;

  // The same output through `seedpin run` and the library alone, and another with another seed.
  std::string check_replays(const std::string& command) const;

  static constexpr const char* epoch = "1710000000";
  // The start of a command line: seed 1 at that epoch.
  static std::string run(const std::string& options = "");

 private:
  std::filesystem::path folder_;
};

Lines lines_of(const std::string& text);
bool all_differ(const Lines& lines);
bool mentions(const std::string& text, const std::string& part);
Lines replay_lines(const Outcome& outcome);

// Whether `probe` succeeds. If not, the test says that it is skipped, or fails in CI.
bool machine_allows(const std::string& what, const std::string& probe);
