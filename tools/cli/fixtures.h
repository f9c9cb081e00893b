// Recorded HTTP for a command. The server is a program of its own, from tools/http.
#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include "cli/console.h"
#include "cli/shell_words.h"

namespace seedpin {

// As typed.
struct FixtureOptions {
  std::string folder;  // Empty for no fixtures.
  Words apis;          // VAR=URL, or VAR.
  Words ignored_fields;
  bool prune = false;

  // Whether there is a folder and RECORD asks for recording. Throws Refusal for a bad value.
  bool records() const;
  // The flags that replay these fixtures, in any checkout and without a credential.
  Words words() const;
};

class Fixtures {
 public:
  struct Report {
    bool failed = false;
    bool has_server_ended = false;
    std::vector<std::pair<Tone, std::string>> lines;
  };

  // Starts the server, if there is a folder. It ends with this object or process. Throws Refusal.
  explicit Fixtures(const FixtureOptions& options);
  Fixtures(const Fixtures&) = delete;
  Fixtures& operator=(const Fixtures&) = delete;
  ~Fixtures();

  // What the command needs in its environment.
  const Variables& variables() const { return variables_; }

  // Says what happened since the last call, and starts the order of repeated requests again.
  // Only a run whose command passed is pruned.
  Report end_run(bool command_passed = false) const;

 private:
  void start_server();
  int stop_server() const;  // Returns its wait status.

  pid_t server_ = 0;
  int channel_ = -1;
  Variables variables_;
};

}  // namespace seedpin
