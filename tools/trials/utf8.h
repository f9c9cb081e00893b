// Makes arbitrary bytes fit for a line of a UTF-8 file, and for XML.
#pragma once

#include <string>

#include "core/text.h"

namespace seedpin {

// The size of the first character of `text`. Zero for invalid UTF-8, a control character, a line
// separator, U+FFFE and U+FFFF.
size_t measure_printable_character(Text text);

// Redacts secrets, and writes each byte that is not part of a printable character as \xNN.
std::string escape_text(Text text);

// At most `max_size` bytes, without a partial character at the end.
Text truncate_text(Text text, size_t max_size);

}  // namespace seedpin
