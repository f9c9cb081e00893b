// Primitives for scanning a line of a command's output.
#pragma once

#include "core/text.h"

namespace seedpin {

constexpr bool is_ascii_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_word_character(char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; }

// Removes the longest prefix of `text` whose characters satisfy `predicate`, and returns it.
template <class Predicate>
constexpr Text take_while(Text& text, Predicate predicate) {
  const Text prefix(text.begin(), std::ranges::find_if_not(text, predicate));
  text.remove_prefix(prefix.size());
  return prefix;
}

constexpr Text trim_end(Text text, Text characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

}  // namespace seedpin
