// One line of a seed list: settings in a shell's syntax, or a whole replay line.
#pragma once

#include "trials/trial.h"

namespace seedpin {

// What `line` leaves out comes from `defaults`. Its comment becomes the occasion. Throws Refusal.
Trial parse_seed_line(Text line, Pin defaults);

// Valid UTF-8 without control characters, whatever the settings hold.
std::string format_seed_line(const Pin& pin);

}  // namespace seedpin
