#include "core/settings.h"

#include <chrono>

namespace seedpin {
namespace {

constexpr Text not_an_epoch =
    "is neither Unix seconds (1710000000) nor ISO 8601 (2024-03-09T16:00:00Z)";
constexpr Text before_1970 = "is before 1970";
constexpr Text after_2255 = "is after the year 2255";

template <class Value>
Parsed<Value> refuse(Text problem) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): a refused value is never read.
  return {{}, problem};
}

Text take_digits(Text& text, size_t most = Text::npos) {
  const Text digits = text.substr(0, std::min(text.find_first_not_of("0123456789"), most));
  text.remove_prefix(digits.size());
  return digits;
}

Nanos saturating_value(Text digits) {
  Nanos value = 0;
  for (const char digit : digits) {
    if (value > forever / 10) return forever;
    value = saturating_add(value * 10, digit - '0');
  }
  return value;
}

// Reads ".25" as a quarter of `unit`. Digits too small to count are dropped.
Nanos take_fraction(Text& text, Nanos unit, Text points = ".") {
  if (text.size() < 2 || !is_one_of(text[0], points) || !is_digit(text[1])) return 0;
  text.remove_prefix(1);
  Nanos fraction = 0;
  for (const char digit : take_digits(text)) fraction += (unit /= 10) * (digit - '0');
  return fraction;
}

Parsed<Nanos> parse_unix_seconds(Text text) {
  if (resembles_date(text)) {
    return refuse<Nanos>(
        "looks like a date without separators; write 2024-03-09 or 2024-03-09T16:00:00, or put @ "
        "before Unix seconds");
  }
  consume(text, "@");
  const Text digits = take_digits(text);
  const Nanos fraction = take_fraction(text, second);
  if (digits.empty() || !text.empty()) return refuse<Nanos>(not_an_epoch);
  const Nanos seconds = saturating_value(digits);
  if (seconds >= 100'000'000'000) {
    return refuse<Nanos>("looks like milliseconds or finer; give seconds");
  }
  if (seconds >= latest_time / second) return refuse<Nanos>(after_2255);
  return {seconds * second + fraction, {}};
}

class IsoReader {
 public:
  explicit IsoReader(Text text) : rest_(text) {}

  Parsed<Nanos> read() {
    const std::chrono::year_month_day date = read_date();
    Nanos time = 0;
    if (consume(rest_, "T") || consume(rest_, " ")) time = read_time();
    time -= read_zone();
    if (malformed_ || !rest_.empty()) return refuse<Nanos>(not_an_epoch);
    if (impossible_ || !date.ok()) return refuse<Nanos>("is not a date and time that exists");
    const Nanos days = std::chrono::sys_days(date).time_since_epoch().count();
    const Nanos epoch = saturating_add(to_nanos({days * 86'400, 0}), time);
    if (epoch < 0) return refuse<Nanos>(before_1970);
    if (epoch >= latest_time) return refuse<Nanos>(after_2255);
    return {epoch, {}};
  }

 private:
  int field(size_t width, int largest, Text separator = {}) {
    consume(rest_, separator);
    const Text digits = take_digits(rest_, width);
    const auto value = static_cast<int>(saturating_value(digits));
    malformed_ |= digits.size() != width;
    impossible_ |= value > largest;
    return value;
  }

  bool has_field() const { return !rest_.empty() && (rest_[0] == ':' || is_digit(rest_[0])); }

  std::chrono::year_month_day read_date() {
    const std::chrono::year year(field(4, 9999));
    const int month = field(2, 12, "-");
    return year / month / field(2, 31, "-");
  }

  Nanos read_time() {
    Nanos minutes = Nanos{field(2, 23)} * 60;
    minutes += field(2, 59, ":");
    const Nanos seconds = has_field() ? field(2, 59, ":") : 0;
    return (minutes * 60 + seconds) * second + take_fraction(rest_, second, ".,");
  }

  Nanos read_zone() {
    consume(rest_, " ");
    if (consume(rest_, "Z") || consume(rest_, "UTC")) return 0;
    const bool west = consume(rest_, "-");
    if (!west && !consume(rest_, "+")) return 0;
    Nanos minutes = Nanos{field(2, 23)} * 60;
    if (has_field()) minutes += field(2, 59, ":");
    return (west ? -minutes : minutes) * 60 * second;
  }

  Text rest_;
  bool malformed_ = false;
  bool impossible_ = false;
};

std::optional<Nanos> take_unit(Text& text) {
  if (consume(text, "ns")) return 1;
  if (consume(text, "us")) return microsecond;
  if (consume(text, "ms")) return millisecond;
  if (consume(text, "s")) return second;
  if (consume(text, "m")) return 60 * second;
  if (consume(text, "h")) return 3'600 * second;
  if (consume(text, "d")) return 86'400 * second;
  if (consume(text, "w")) return 604'800 * second;
  return std::nullopt;
}

}  // namespace

Parsed<uint64_t> parse_seed(Text text) {
  constexpr Text not_a_seed = "is not an unsigned number, decimal or 0x hexadecimal";
  text = trim(text);
  const unsigned base = consume(text, "0x") ? 16 : 10;
  if (text.empty()) return refuse<uint64_t>(not_a_seed);
  uint64_t seed = 0;
  for (const char c : text) {
    const unsigned digit = hex_digit(c).value_or(base);
    if (digit >= base) return refuse<uint64_t>(not_a_seed);
    if (__builtin_mul_overflow(seed, base, &seed) || __builtin_add_overflow(seed, digit, &seed)) {
      return refuse<uint64_t>("is too large: a seed has at most 64 bits");
    }
  }
  return {seed, {}};
}

bool resembles_date(Text text) {
  if (!std::ranges::all_of(text, is_digit)) return false;
  const auto is_between = [&](size_t offset, size_t width, Nanos low, Nanos high) {
    const Nanos value = saturating_value(text.substr(offset, width));
    return value >= low && value <= high;
  };
  const auto is_year = [&](size_t offset) { return is_between(offset, 4, 1970, 2255); };
  const auto is_month = [&](size_t offset) { return is_between(offset, 2, 1, 12); };
  const auto is_day = [&](size_t offset) { return is_between(offset, 2, 1, 31); };
  const size_t size = text.size();
  if (size == 4) return is_year(0);
  if (size == 6) return is_year(0) && is_month(4);
  // Ten digits are the Unix seconds of a plausible date.
  if (size != 8 && size != 12 && size != 14) return false;
  return (is_year(0) && is_day(4) && is_day(6)) ||
         (size == 8 && is_day(0) && is_day(2) && is_year(4));
}

Parsed<Nanos> parse_epoch(Text text) {
  text = trim(text);
  if (consume(text, "-")) return refuse<Nanos>(before_1970);
  if (text.find_first_of("-Tt") != Text::npos) return IsoReader(text).read();
  return parse_unix_seconds(text);
}

Text name_of(ClockMode mode) {
  if (mode == ClockMode::pinned) return "pinned";
  return mode == ClockMode::flow ? "flow" : "frozen";
}

Parsed<ClockMode> parse_clock_mode(Text text) {
  for (const ClockMode mode : {ClockMode::pinned, ClockMode::flow, ClockMode::frozen}) {
    if (same_letters(trim(text), name_of(mode))) return {mode, {}};
  }
  return refuse<ClockMode>("is not one of pinned, flow and frozen");
}

Parsed<SeedFormat> parse_seed_format(Text text) {
  if (trim(text) == "1") return {SeedFormat::v1, {}};
  if (trim(text) == "2") return {SeedFormat::v2, {}};
  return refuse<SeedFormat>("is not a seed format that this version has: 1 or 2");
}

Parsed<bool> parse_switch(Text text) {
  for (const bool value : {true, false}) {
    Text spellings = value ? "1 true yes on" : "0 false no off";
    while (!spellings.empty()) {
      if (same_letters(trim(text), next_item(spellings, " "))) return {value, {}};
    }
  }
  return refuse<bool>("is not 1 or 0");
}

Parsed<Text> parse_skip_list(Text text) {
  if (text.size() > longest_skip_list) return refuse<Text>("is longer than 4000 bytes");
  return {trim(text), {}};
}

Parsed<Nanos> parse_duration(Text text) {
  constexpr Text not_a_duration =
      "is not a duration such as 90m, 1.5h or 2d12h (units: ns us ms s m h d w)";
  text = trim(text);
  const bool backwards = consume(text, "-");
  if (!backwards) consume(text, "+");
  const bool bare_seconds = text.find_first_not_of("0123456789.") == Text::npos;
  Nanos total = 0;
  do {
    const Text digits = take_digits(text);
    Text fraction = text;
    take_fraction(text, 0);
    text = trim(text);
    const std::optional<Nanos> unit = bare_seconds && text.empty() ? second : take_unit(text);
    if (digits.empty() || !unit) return refuse<Nanos>(not_a_duration);
    const Nanos count = saturating_value(digits);
    if (count >= (latest_time - total) / *unit) return refuse<Nanos>("is longer than 286 years");
    total += count * *unit + take_fraction(fraction, *unit);
    text = trim(text);
  } while (!text.empty());
  return {backwards ? -total : total, {}};
}

}  // namespace seedpin
