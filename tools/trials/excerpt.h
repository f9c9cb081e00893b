// Selects the lines of a failed run's output that name the test and give the assertion message.
#pragma once

#include <string>

#include "cli/shell_words.h"

namespace seedpin {

struct Excerpt {
  std::string test;  // The line that names the first failing test. Empty if there is none.
  Words message;     // The assertion, and the lines that continue it. Else the last line.

  Words get_lines() const;
  // Equal for failures that differ only in their values.
  std::string get_signature() const;
};

// The lines are redacted and truncated, but not escaped.
Excerpt find_excerpt(Text output);

// Removes numbers, ids and quoted values.
std::string remove_values(Text line);

}  // namespace seedpin
