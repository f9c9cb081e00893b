#include "trials/noise.h"

#include <cstdlib>

#include "trials/scanning.h"

namespace seedpin {
namespace {

struct TimeUnit {
  Text names;
  Nanos length;
};

constexpr std::array<TimeUnit, 5> time_units{{
    {"ns", 1},
    {"us µs μs", microsecond},
    {"ms msec millisecond milliseconds", millisecond},
    {"s sec secs second seconds wallclock usr sys cusr csys CPU user system elapsed", second},
    {"m min minute minutes", 60 * second},
}};

// The word before a number, without the punctuation between them, in lower case.
std::string get_label(Text prefix) {
  prefix = trim_end(prefix, " \t:=\"'([#");
  size_t start = prefix.size();
  while (start > 0 && is_word_character(prefix[start - 1])) --start;
  std::string label(prefix.substr(start));
  std::ranges::transform(label, label.begin(), to_lower);
  return label;
}

// Digits, with a point or colons between them.
Text take_number(Text& text) {
  Text rest = text;
  const Text number =
      trim_end(take_while(rest, [](char c) { return is_digit(c) || is_one_of(c, ".:"); }), ".:");
  text.remove_prefix(number.size());
  return number;
}

// In the unit of the last field, as for 1:02.5.
double parse_number(Text number) {
  double value = 0;
  for (Text field; !(field = next_item(number, ":")).empty();) {
    value = value * 60 + std::strtod(std::string(field).c_str(), nullptr);
  }
  return value;
}

// Consumes a duration or a rate at the start of `text`, and returns its length. A rate has none.
std::optional<double> take_measurement(Text prefix, Text& text) {
  const Text number = take_number(text);
  const double value = parse_number(number);
  Text rest = text;
  consume(rest, " ");
  const Text unit =
      take_while(rest, [](char c) { return is_ascii_letter(c) || is_one_of(c, "µμ"); });
  const auto is_at_boundary = [&] { return rest.empty() || !is_word_character(rest[0]); };
  if (!unit.empty() && (consume(rest, "/sec") || consume(rest, "/s")) && is_at_boundary()) {
    text = rest;
    return 0;
  }
  // A bare m is minutes only in 1m2.5s.
  const bool has_more_fields = unit == "m" && !rest.empty() && is_digit(rest[0]);
  for (const auto& [names, length] : time_units) {
    if (!is_among(unit, names) || !(unit == "m" ? has_more_fields : is_at_boundary())) continue;
    text = rest;
    return value * static_cast<double>(length);
  }
  if (!text.empty() && is_word_character(text[0])) return std::nullopt;
  const std::string label = get_label(prefix);
  if (label == "duration_ms") return value * millisecond;
  const bool is_stopwatch = prefix.ends_with('(') && contains(number, ":") && text.starts_with(')');
  const bool has_label = is_among(label, "duration elapsed time real user sys") &&
                         number.find_first_of(".:") != Text::npos;
  return is_stopwatch || has_label ? std::optional(value * second) : std::nullopt;
}

bool take_pid(Text prefix, Text& text, const std::set<int64_t>& pids) {
  const Text number = take_number(text);
  if (!std::ranges::all_of(number, is_digit) || (!text.empty() && is_word_character(text[0]))) {
    return false;
  }
  const std::string label = get_label(prefix);
  if (is_among(label, "pid ppid tid") || prefix.ends_with("(node:") ||
      (prefix.ends_with("==") && text.starts_with("==")) || text.starts_with(") panicked at")) {
    return true;
  }
  return (is_among(label, "process worker") || (prefix.ends_with('[') && text.starts_with(']'))) &&
         pids.contains(std::strtoll(std::string(number).c_str(), nullptr, 10));
}

// Consumes an entry of the temporary directory, or the directory that pytest numbers by run.
bool take_temporary_name(Text prefix, Text& text, Text directory) {
  if (!prefix.ends_with('/')) return false;
  prefix.remove_suffix(1);
  const auto is_under = [&](Text parent) {
    if (!prefix.ends_with(parent)) return false;
    const Text before = prefix.substr(0, prefix.size() - parent.size());
    return before.empty() || before.ends_with("/private") || !is_word_character(before.back());
  };
  if (is_under(directory) || is_under("/tmp") || is_under("/var/tmp")) {
    return !take_while(text, [](char c) {
              return is_word_character(c) || is_one_of(c, ".-+");
            }).empty();
  }
  return consume(text, "pytest-") && !take_while(text, is_digit).empty();
}

// A runner omits a short duration with its brackets, and pads a heading to the terminal's width.
void remove_padding(std::string& line) {
  for (const Text empty : {" ()", " []", ", estimated"}) {
    for (size_t offset = 0; (offset = line.find(empty, offset)) != Text::npos;) {
      line.erase(offset, empty.size());
    }
  }
  line.erase(std::ranges::unique(line, [](char a, char b) { return a == '=' && b == '='; }).begin(),
             line.end());
  // Vitest follows its total with the shares of each phase, in descending order.
  if (trim(line).starts_with("Duration (")) line.erase(line.find(" ("));
}

}  // namespace

std::string NoiseFilter::normalize_line(Text line) const {
  const std::string plain_line = strip_escapes(line);
  std::string result;
  bool has_duration = false;
  for (Text rest = plain_line; !rest.empty();) {
    const Text prefix = Text(plain_line).substr(0, plain_line.size() - rest.size());
    if (Text after = rest; take_temporary_name(prefix, after, temporary_directory)) {
      result += "<temporary>";
      rest = after;
      continue;
    }
    if (is_digit(rest[0])) {
      if (Text after = rest; take_pid(prefix, after, pids)) {
        result += "<pid>";
        rest = after;
        continue;
      }
      Text after = rest;
      const std::optional<double> length = take_measurement(prefix, after);
      if (length && *length <= static_cast<double>(max_duration)) {
        result.resize(trim_end(result, " \t").size());
        has_duration = true;
        rest = after;
        continue;
      }
      result += take_number(rest);
    }
    const Text word = take_while(rest, is_word_character);
    result += word;
    if (!word.empty() || rest.empty()) continue;
    result += rest[0];
    rest.remove_prefix(1);
  }
  if (has_duration) remove_padding(result);
  return result;
}

}  // namespace seedpin
