// What seedpin says. All of it goes to standard error.
#pragma once

#include <stdexcept>
#include <string>

#include "core/settings.h"

namespace seedpin {

enum class Tone : uint8_t { plain, warning, failure };

void say(Tone tone, const std::string& message);
// A line to copy, with nothing around it.
void say_verbatim(const std::string& line);

// Makes a write to a closed stream, a broken pipe or an oversized file fail without ending this
// process or reaching another file. A command still inherits the original streams and signals.
void tolerate_broken_streams();

// Whether standard error is one that can show colours and redraw a line.
bool is_terminal();

// "1 run", "2 runs"
std::string counted(uint64_t count, Text noun);

// Text from outside, with its control characters made visible and its secrets redacted.
std::string printable(Text text);

// Stops the command before anything runs.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& message, int status = status_refused)
      : std::runtime_error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

// Throws the Refusal for a bad value of the flag or variable `name`.
[[noreturn]] void refuse_value(Text name, Text value, Text problem);

template <class Value>
Value checked(Text name, Text text, Parsed<Value> (*parse)(Text)) {
  const auto [value, problem] = parse(text);
  if (!problem.empty()) refuse_value(name, text, problem);
  return value;
}

}  // namespace seedpin
