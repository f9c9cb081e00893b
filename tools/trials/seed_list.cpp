#include "trials/seed_list.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "cli/console.h"
#include "cli/files.h"
#include "cli/format.h"
#include "trials/calendar.h"
#include "trials/scanning.h"
#include "trials/seed_line.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_list = size_t{16} << 20;
constexpr Text heading =
    "# seedpin seeds, format 2\n"
    "# Each line once made the tests fail. `seedpin regress -- COMMAND` runs them all.\n";

// Only letters and digits count, since a header that is taken for a comment would silently put the
// list in format 1.
std::optional<std::string> parse_header(Text line) {
  if (!line.starts_with('#')) return std::nullopt;
  std::string characters = strip_escapes(line);
  std::erase_if(characters, [](char c) { return !is_word_character(c); });
  Text version = characters;
  if (!consume(version, "seedpinseedsformat")) return std::nullopt;
  return std::string(version);
}

std::string contents_of(const fs::path& path) {
  try {
    std::string text = read_file(path, largest_list);
    if (contains(text, Text("\0", 1))) throw std::runtime_error("it is not UTF-8 text");
    return text;
  } catch (const std::runtime_error& error) {
    throw Refusal(format_text("cannot read {}: {}", printable(path.native()), error.what()));
  }
}

std::optional<SeedFormat> omit_format(SeedFormat format, SeedFormat implied) {
  return format == implied ? std::nullopt : std::optional(format);
}

// The root is where the list is.
std::string line_for(Pin pin, SeedFormat list_format) {
  pin.format = omit_format(pin.format.value_or(current_seed_format), list_format);
  pin.root.clear();
  return format_seed_line(pin);
}

}  // namespace

SeedList parse_seed_list(Text text, const Pin& defaults) {
  SeedList list;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const Text line = trim(text.substr(0, end));
    text.remove_prefix(end);
    consume(text, "\r");
    consume(text, "\n");
    try {
      if (const std::optional<std::string> version = parse_header(line)) {
        const Parsed<SeedFormat> format = parse_seed_format(*version);
        if (!format.problem.empty()) {
          text = {};
          throw Refusal("the header names a newer or unknown format, so no later line is run");
        }
        list.format = format.value;
      }
      if (line.empty() || line.starts_with('#')) continue;
      Pin pin = defaults;
      pin.format = omit_format(list.format, current_seed_format);
      list.trials.push_back(parse_seed_line(line, std::move(pin)));
      list.trials.back().number = number;
    } catch (const Refusal& refusal) {
      list.problems.push_back(format_text("line {}: {}", number, refusal.what()));
    }
  }
  return list;
}

SeedList read_seed_list(const fs::path& path, const Pin& defaults) {
  SeedList list = parse_seed_list(contents_of(path), defaults);
  std::erase_if(list.trials, [&](const Trial& trial) {
    try {
      if (trial.pin.zone != defaults.zone) require_known_zone(trial.pin.zone);
      return false;
    } catch (const Refusal& refusal) {
      list.problems.push_back(format_text("line {}: {}", trial.number, refusal.what()));
      return true;
    }
  });
  return list;
}

bool save_seed(const fs::path& given, const Pin& pin, const std::string& comment) {
  const fs::path path = fs::weakly_canonical(fs::absolute(given));
  // On the folder, since the file is replaced. Shards may share a checkout.
  const std::unique_ptr<FILE, int (*)(FILE*)> lock(std::fopen(path.parent_path().c_str(), "r"),
                                                   std::fclose);
  if (lock) flock(fileno(lock.get()), LOCK_EX);

  std::string text = fs::exists(path) ? contents_of(path) : std::string(heading);
  const SeedList list = parse_seed_list(text, {});
  const std::string line = line_for(pin, list.format);
  for (const Trial& saved : list.trials) {
    if (line_for(saved.pin, list.format) == line) return false;
  }
  const Text line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += line_end;
  try {
    text += format_text("{}  # {}{}", line, escape_text(comment), line_end);
    require_size(text.size(), largest_list);
    write_atomically(path, text);
  } catch (const std::runtime_error& error) {
    throw Refusal(format_text("cannot write {}: {}", printable(path.native()), error.what()));
  }
  return true;
}

}  // namespace seedpin
