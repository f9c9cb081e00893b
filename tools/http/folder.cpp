#include "http/folder.h"

#include <unistd.h>

#include "cli/files.h"
#include "cli/format.h"
#include "http/difference.h"

namespace seedpin::http {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_file = 512 * mebibyte;
constexpr size_t key_digit_count = 16;

// Other JSON is often kept in the same folder, and may be broken on purpose.
bool claims_to_be_fixture(const fs::path& path) {
  try {
    std::string text = read_file(path, largest_file);
    std::erase(text, '\0');  // So that one saved as UTF-16 is refused, not passed over.
    return contains(text, format_marker);
  } catch (const std::runtime_error&) {
    return false;
  }
}

// Larger for a hand-written request that covers less.
auto particularity(const Json& request) {
  const Json& included = member(request, "body_includes");
  const Text path = text_member(request, "path");
  return std::tuple(request.contains("body"), included.is_null() ? 0 : included.flatten().size(),
                    !contains(path, "*"), request.size(), path.size());
}

}  // namespace

Folder::Folder(fs::path path, const IgnoredFields& ignored)
    : path_(std::move(path)), ignored_(ignored) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, error)) {
    const std::string name(base_name(entry.path().native()));
    if (is_recording(name)) {
      files_[name];
    } else if (!name.starts_with('.') && lower_case(name).ends_with(".json")) {
      claims_to_be_fixture(entry) ? add_hand_written(name) : strangers_.push_back(name);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw std::runtime_error(
        format_text("cannot read the fixture folder {}: {}", path_.native(), error.message()));
  }
  std::ranges::sort(strangers_);
  std::ranges::sort(hand_written_);
  std::ranges::stable_sort(hand_written_, std::greater(), [&](const std::string& name) {
    return particularity(read(name).fixture->request);
  });
}

void Folder::add_hand_written(const std::string& name) {
  if (const File& file = read(name); !file.fixture) throw std::runtime_error(file.problem);
  hand_written_.push_back(name);
}

bool Folder::is_recording(Text name) {
  return name.find_first_not_of("0123456789abcdef") == key_digit_count &&
         name.substr(key_digit_count) == ".json";
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> result;
  result.reserve(files_.size());
  for (const auto& [name, file] : files_) result.push_back(name);
  return result;
}

std::vector<std::string> Folder::problems() const {
  std::vector<std::string> result;
  for (const auto& [name, file] : files_) {
    if (!file.problem.empty()) result.push_back(file.problem);
  }
  return result;
}

const Folder::File& Folder::read(const std::string& name) {
  File& file = files_[name];
  if (file.fixture || !file.problem.empty()) return file;
  try {
    file.fixture = parse_fixture(read_file(path_ / name, largest_file));
    ignored_.remove_from(file.fixture->request);
  } catch (const std::runtime_error& error) {
    file.problem = format_text("cannot use the fixture {}: {}", path_of(name), error.what());
  }
  return file;
}

std::string Folder::recording_of(const Identity& identity) {
  for (const std::string& key : {identity.key, identity.literal_key}) {
    if (files_.contains(name_for(key))) return name_for(key);
  }
  if (!ignored_.has_additions()) return {};
  if (!renamed_) {
    renamed_.emplace();
    for (const std::string& name : names()) {
      const File& file = read(name);
      if (file.fixture && is_recording(name)) {
        renamed_.value().emplace(key_of(file.fixture->request), name);
      }
    }
  }
  const auto found = renamed_.value().find(identity.key);
  return found == renamed_.value().end() ? "" : found->second;
}

std::string Folder::hand_written_for(const Json& request) {
  const auto found = std::ranges::find_if(hand_written_, [&](const std::string& name) {
    return covers(read(name).fixture->request, request);
  });
  return found == hand_written_.end() ? "" : *found;
}

std::string Folder::nearest_to(const Json& request) {
  std::string nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const std::string& name : names()) {
    const File& file = read(name);
    if (!file.fixture || !is_recording(name)) continue;
    if (const double length = distance(file.fixture->request, request); length < least) {
      least = length;
      nearest = name;
    }
  }
  return nearest;
}

void Folder::prepare_for_writing() const {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error && access(path_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (!error) return;
  throw std::runtime_error(
      format_text("cannot write to the fixture folder {}: {}", path_.native(), error.message()));
}

void Folder::write(const std::string& name, Fixture fixture) {
  try {
    const std::string text = format_fixture(fixture);
    require_size(text.size(), largest_file);
    write_atomically(path_ / name, text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(format_text("cannot write {}: {}", path_of(name), error.what()));
  }
  files_[name] = {std::move(fixture)};
}

void Folder::remove(const std::string& name) {
  if (std::error_code error; !fs::remove(path_ / name, error) && error) {
    throw std::runtime_error(format_text("cannot remove {}: {}", path_of(name), error.message()));
  }
  files_.erase(name);
  renamed_.reset();
}

}  // namespace seedpin::http
