// Text handling that never allocates.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace seedpin {

using Text = std::string_view;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

constexpr std::optional<unsigned> hex_digit(char c) {
  if (is_digit(c)) return c - '0';
  if (to_lower(c) >= 'a' && to_lower(c) <= 'f') return to_lower(c) - 'a' + 10;
  return std::nullopt;
}

constexpr bool same_letters(Text a, Text b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

[[gnu::always_inline]] constexpr bool is_one_of(char c, Text set) {
  // NOLINTNEXTLINE(readability-use-anyofallof): that is unrolled for long sets.
  for (const char member : set) {
    if (c == member) return true;
  }
  return false;
}

constexpr bool contains(Text text, Text part) { return text.contains(part); }

// Removes `prefix` from the front of `text`, if it is there.
constexpr bool consume(Text& text, Text prefix) {
  if (!same_letters(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Drops what editors and copy-paste leave around a value.
constexpr Text trim(Text text) {
  constexpr Text blanks = " \t\r\n";
  consume(text, "\xEF\xBB\xBF");
  const size_t first = text.find_first_not_of(blanks);
  if (first == Text::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

constexpr Text base_name(Text path) { return path.substr(path.rfind('/') + 1); }

// Takes the next item off a list. Empty only when the list is used up.
constexpr Text next_item(Text& list, Text separators) {
  const char* first = list.begin();
  while (first != list.end() && is_one_of(*first, separators)) ++first;
  const char* last = first;
  while (last != list.end() && !is_one_of(*last, separators)) ++last;
  list = {last, list.end()};
  return {first, last};
}

// What precedes and what follows the first separator. Without one, all of it precedes.
constexpr std::pair<Text, Text> split_at(Text text, Text separator) {
  const size_t place = text.find(separator);
  if (place == Text::npos) return {text, {}};
  return {text.substr(0, place), text.substr(place + separator.size())};
}

// `words` are separated by spaces.
constexpr bool is_among(Text word, Text words) {
  for (Text other; !(other = next_item(words, " ")).empty();) {
    if (other == word) return true;
  }
  return false;
}

// A C string of bounded size. What does not fit is dropped and remembered.
template <size_t Capacity>
class FixedText {
 public:
  // Pages that the text does not reach stay untouched.
  constexpr FixedText() {
    if (std::is_constant_evaluated()) chars_ = {};
    chars_[0] = '\0';
  }
  constexpr explicit FixedText(Text text) : FixedText() { *this << text; }

  constexpr FixedText& operator<<(Text text) {
    const size_t taken = text.copy(chars_.data() + size_, Capacity - 1 - size_);
    overflowed_ |= taken < text.size();
    resize(size_ + taken);
    return *this;
  }

  constexpr FixedText& operator<<(unsigned long long number) {
    std::array<char, 20> digits{};
    char* first = digits.end();
    do {
      *--first = static_cast<char>('0' + number % 10);
    } while ((number /= 10) != 0);
    return *this << Text(first, digits.end());
  }

  constexpr void resize(size_t size) { chars_[size_ = size] = '\0'; }

  constexpr void clear() {
    overflowed_ = false;
    resize(0);
  }

  static constexpr size_t capacity() { return Capacity - 1; }
  constexpr char* data() { return chars_.data(); }
  constexpr const char* c_str() const { return chars_.data(); }
  constexpr Text text() const { return {chars_.data(), size_}; }
  constexpr bool overflowed() const { return overflowed_; }

 private:
  size_t size_ = 0;
  bool overflowed_ = false;
  std::array<char, Capacity> chars_;
};

using Path = FixedText<4096>;

}  // namespace seedpin
