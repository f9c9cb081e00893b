#include "trials/calendar.h"

#include <cstdlib>
#include <fstream>
#include <optional>

#include "cli/console.h"
#include "cli/format.h"
#include "cli/pin.h"
#include "core/settings.h"
#include "trials/scanning.h"

namespace seedpin {
namespace {

constexpr time_t hour = 3600;
constexpr time_t day = 24 * hour;
constexpr time_t end_of_31_bits = time_t{1} << 31;

// libc knows one zone at a time.
class Zone {
 public:
  explicit Zone(const std::string& name) {
    if (const char* own = std::getenv("TZ")) saved_ = own;
    setenv("TZ", name.c_str(), 1);
    tzset();
  }
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;
  ~Zone() {
    saved_ ? setenv("TZ", saved_->c_str(), 1) : unsetenv("TZ");
    tzset();
  }

 private:
  std::optional<std::string> saved_;
};

tm fields_of(time_t time) {
  tm fields{};
  localtime_r(&time, &fields);
  return fields;
}

time_t at_hour(tm date, int hours) {
  date.tm_hour = hours;
  date.tm_min = date.tm_sec = 0;
  date.tm_isdst = -1;
  return mktime(&date);
}

std::string spelled(const char* format, const tm& fields) {
  std::array<char, 64> text{};
  return {text.data(), strftime(text.data(), text.size(), format, &fields)};
}

// The start of the nearest day in `direction` that strftime spells as `expected`.
time_t find_day(time_t origin, Direction direction, const char* format, Text expected) {
  const time_t sign = direction == Direction::past ? -1 : 1;
  time_t time = origin + sign * day;
  while (spelled(format, fields_of(time)) != expected) time += sign * (day - 2 * hour);
  return at_hour(fields_of(time), 0);
}

// The two nearest changes of the zone's offset, within a year or so.
std::vector<time_t> find_offset_changes(time_t origin, Direction direction) {
  std::vector<time_t> changes;
  const auto offset = [](time_t time) { return fields_of(time).tm_gmtoff; };
  for (time_t day_count = 0; day_count < 400 && changes.size() < 2; ++day_count) {
    const time_t low = origin + (direction == Direction::past ? -day_count - 1 : day_count) * day;
    time_t high = low + day;
    if (offset(low) == offset(high)) continue;
    for (time_t step = 1 << 16; step > 0; step /= 2) {
      if (high - step > low && offset(high - step) != offset(low)) high -= step;
    }
    changes.push_back(high);
  }
  return changes;
}

// A name of three letters or more, or one in angle brackets, and then an offset.
bool is_posix_zone_rule(Text zone) {
  if (consume(zone, "<")) {
    zone = split_at(zone, ">").second;
  } else if (take_while(zone, is_ascii_letter).size() < 3) {
    return false;
  }
  if (!consume(zone, "+")) consume(zone, "-");
  return !take_while(zone, is_digit).empty() && std::ranges::all_of(zone, [](char c) {
    return is_word_character(c) || is_one_of(c, ":,./+-<>");
  });
}

}  // namespace

bool is_known_zone(Text zone) {
  consume(zone, ":");
  if (is_among(zone, "UTC GMT Etc/UTC Etc/GMT") || is_posix_zone_rule(zone)) return true;
  const std::string directory = environment_value("TZDIR");
  std::array<char, 4> magic{};
  std::ifstream(std::filesystem::path(directory.empty() ? "/usr/share/zoneinfo" : directory) / zone)
      .read(magic.data(), magic.size());
  return Text(magic.data(), magic.size()) == "TZif";
}

void require_known_zone(Text zone) {
  if (is_known_zone(zone)) return;
  refuse_value("TZ", zone,
               "is not a time zone that this machine has. Check its spelling, or install tzdata");
}

Calendar awkward_times(Nanos origin, Direction direction, const std::string& zone) {
  const Zone in_force(zone);
  // Some occasions are up to a day later than the date that they are derived from.
  const time_t base = origin / second - (direction == Direction::past ? 2 * day : 0);
  const auto find = [&](const char* format, Text expected) {
    return find_day(base, direction, format, expected);
  };
  Calendar calendar;
  const auto add = [&](std::vector<Occasion>& list, const std::string& name, time_t time) {
    const time_t limit =
        direction == Direction::past ? origin / second : latest_time / second - day;
    if (time < limit) list.push_back({name, zone, time * second});
  };
  const auto start = [&](const std::string& name, time_t time) { add(calendar.days, name, time); };
  const auto cross = [&](const std::string& name, time_t time) {
    add(calendar.boundaries, name, time);
  };
  const time_t noon = 12 * hour;
  const time_t new_year = find("%m-%d", "01-01");
  const time_t leap_day = find("%m-%d", "02-29");
  const time_t month_end = find("%m-%d", "03-31");
  const time_t tomorrow = at_hour(fields_of(base), 24);

  cross("New Year's midnight", new_year);
  start("29 February", leap_day + noon);
  if (direction == Direction::future) {
    start("after 19 January 2038", end_of_31_bits + day);
    start("400 days ahead, past most expiry dates", base + 400 * day);
  }
  for (const time_t change : find_offset_changes(base, direction)) {
    const bool forwards = fields_of(change).tm_gmtoff > fields_of(change - 1).tm_gmtoff;
    const std::string name = forwards ? "the clocks go forward" : "the clocks go back";
    cross("the moment " + name, change);
    start("just before " + name, change - hour / 3);
    start("the day " + name, change + 10 * hour);
    start("the day before " + name, change - 14 * hour);
    start("just after " + name, change + hour / 3);
  }
  start("31 March", month_end + noon);
  start("31 December", new_year - noon);
  start("ISO week 53, in January", find("%V %m", "53 01") + noon);
  start("ISO week 1, in December", find("%V %m", "01 12") + noon);
  start("just before midnight", tomorrow - hour / 3);
  start("just after midnight", tomorrow + hour / 3);
  start("1 January", new_year + noon);
  start("31 January", find("%m-%d", "01-31") + noon);
  start("a Sunday", find("%w", "0") + noon);
  start("8 September at 08:09, which are not octal", find("%m-%d", "09-08") + 8 * hour + 540);
  cross("midnight", tomorrow);
  cross("midnight in UTC", (base / day + 1) * day);
  cross("the end of March", at_hour(fields_of(month_end), 24));
  cross("the start of 29 February", leap_day);
  cross("the end of 29 February", leap_day + day);
  cross("the start of a week", find("%w", "1"));
  if (direction == Direction::future) cross("the end of 32-bit time, in 2038", end_of_31_bits);
  return calendar;
}

std::vector<std::string> awkward_zones() {
  std::vector<std::string> zones{"America/New_York", "Europe/Berlin",  "Pacific/Kiritimati",
                                 "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe",
                                 "Pacific/Pago_Pago"};
  std::erase_if(zones, [](const std::string& zone) {
    const Zone in_force(zone);
    return fields_of(end_of_31_bits / 2).tm_gmtoff == 0;
  });
  return zones;
}

std::string local_time(Nanos time, const std::string& zone) {
  const Zone in_force(zone);
  const tm fields = fields_of(time / second);
  return format_text("{}.{:06} {}", spelled("%F %T", fields), time % second / microsecond,
                     spelled("%Z", fields));
}

Nanos local_hour(Nanos time, int day_of_month, int hours, const std::string& zone) {
  const Zone in_force(zone);
  tm date = fields_of(time / second);
  date.tm_mday = day_of_month;
  return at_hour(date, hours) * second;
}

}  // namespace seedpin
