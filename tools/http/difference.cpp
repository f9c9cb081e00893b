#include "http/difference.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "cli/format.h"
#include "http/secrets.h"

namespace seedpin::http {
namespace {

constexpr size_t most_lines = 5;
constexpr size_t excerpt_lead = 24;
constexpr size_t excerpt_length = 72;

// A side that lacks the field is null.
struct Difference {
  std::string path;
  const Json* stored;
  const Json* sent;

  bool has_both(Json::value_t type) const {
    return stored != nullptr && sent != nullptr && stored->type() == type && sent->type() == type;
  }
};

using Visitor = std::function<void(const Difference&)>;

const Json* item_at(const Json& array, size_t i) { return i < array.size() ? &array[i] : nullptr; }

bool counts(const Json* value) {
  return value != nullptr &&
         !(value->is_string() && value->get_ref<const std::string&>() == redacted);
}

void compare(const Difference& pair, const Visitor& visit) {
  const auto& [path, stored, sent] = pair;
  if (pair.has_both(Json::value_t::object)) {
    std::map<Text, std::pair<const Json*, const Json*>> members;
    for (const auto& item : stored->items()) members[item.key()].first = &item.value();
    for (const auto& item : sent->items()) members[item.key()].second = &item.value();
    for (const auto& [name, sides] : members) {
      compare({path + (path.empty() ? "" : ".") + std::string(name), sides.first, sides.second},
              visit);
    }
  } else if (pair.has_both(Json::value_t::array)) {
    for (size_t i = 0; i < std::max(stored->size(), sent->size()); ++i) {
      compare({format_text("{}[{}]", path, i), item_at(*stored, i), item_at(*sent, i)}, visit);
    }
  } else if (counts(stored) && counts(sent) ? *stored != *sent : counts(stored) || counts(sent)) {
    visit(pair);
  }
}

size_t common_start(Text a, Text b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

// The part of two texts that lies between their common start and their common end, from 0 to 1.
double changed_share(Text a, Text b) {
  const size_t longest = std::max(a.size(), b.size());
  const size_t start = common_start(a, b);
  a.remove_prefix(start);
  b.remove_prefix(start);
  const size_t end =
      std::ranges::mismatch(std::views::reverse(a), std::views::reverse(b)).in1 - a.rbegin();
  return static_cast<double>(longest - start - end) / static_cast<double>(longest);
}

std::string spelling(const Json* value) { return value == nullptr ? "nothing" : to_text(*value); }

std::string excerpt(Text text, size_t focus) {
  const auto boundary = [&](size_t i) {
    while (i < text.size() && (text[i] & 0xC0) == 0x80) ++i;
    return std::min(i, text.size());
  };
  const bool fits = text.size() <= excerpt_length || focus <= excerpt_lead;
  const size_t start = boundary(fits ? 0 : focus - excerpt_lead);
  const size_t end = boundary(start + excerpt_length);
  return format_text("{}{}{}", start > 0 ? "..." : "", text.substr(start, end - start),
                     end < text.size() ? "..." : "");
}

}  // namespace

double distance(const Json& stored, const Json& sent) {
  double total = 0;
  compare({"", &stored, &sent}, [&](const Difference& difference) {
    const double weight = is_among(difference.path, "api method path") ? 1e6 : 1;
    if (!difference.has_both(Json::value_t::string)) {
      total += weight;
      return;
    }
    total += weight * (0.25 + changed_share(difference.stored->get_ref<const std::string&>(),
                                            difference.sent->get_ref<const std::string&>()));
  });
  return total;
}

std::vector<std::string> describe_differences(const Json& stored, const Json& sent) {
  std::vector<std::string> lines;
  size_t count = 0;
  compare({"", &stored, &sent}, [&](const Difference& difference) {
    if (++count > most_lines) return;
    const std::string before = spelling(difference.stored);
    const std::string after = spelling(difference.sent);
    const size_t focus = common_start(before, after);
    lines.push_back(format_text("{}: was {}, is now {}", excerpt(difference.path, 0),
                                excerpt(before, focus), excerpt(after, focus)));
  });
  if (count > most_lines) lines.push_back(format_text("and {} more", count - most_lines));
  return lines;
}

}  // namespace seedpin::http
