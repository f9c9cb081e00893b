// std::format with its implementation in one object file. A direct call of std::format adds
// seconds of compile time to each translation unit.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace seedpin {

// For a `pattern` that is known only at run time. Throws std::format_error.
std::string vformat_text(std::string_view pattern, std::format_args arguments);

// `pattern` is checked against `values` at compile time.
template <class... Values>
std::string format_text(std::format_string<const Values&...> pattern, const Values&... values) {
  return vformat_text(pattern.get(), std::make_format_args(values...));
}

// Concatenates a range of strings. libc++ 20 has no views::join_with.
std::string join_strings(auto&& strings, std::string_view separator) {
  std::string result;
  std::string_view prefix;
  for (const auto& item : strings) {
    result.append(prefix).append(item);
    prefix = separator;
  }
  return result;
}

}  // namespace seedpin
