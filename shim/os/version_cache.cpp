#include "os/version_cache.h"

#include "core/variables.h"
#include "os/file.h"
#include "os/system.h"

namespace seedpin::os {
namespace {

// The file is a sparse hash table of these, so runs can write it at the same time.
struct SavedVersion {
  uint64_t key = 0;
  int64_t size = 0;
  int64_t shown_second = 0;
  uint64_t content_hash = 0;
};

constexpr size_t saved_version_count = 1 << 16;
constexpr uint64_t unknown_content = 0;
constexpr int64_t max_hashed_size = 256 << 10;

using CachePath = FixedText<512>;

// Empty if there is no cache directory.
CachePath get_cache_path(char* const* environment, bool creates_directories) {
  CachePath path(find_variable(environment, "XDG_CACHE_HOME"));
  if (path.text().empty()) path << find_variable(environment, "HOME") << "/.cache";
  if (!path.text().starts_with('/') || path.text() == "/.cache") return {};
  for (const Text part : {"/seedpin", "/file-versions"}) {
    if (creates_directories) make_directory(path.c_str());
    path << part;
  }
  return path.overflowed() ? CachePath() : path;
}

uint64_t make_version_key(Text path, Nanos wall_at_zero) {
  return mix_words(hash(path), wall_at_zero / second);
}

size_t get_offset(uint64_t key) { return key / 2 % saved_version_count * sizeof(SavedVersion); }

int find_open_descriptor(const struct stat& file) {
  struct stat other{};
  for (int fd = 0; fd < 1024; ++fd) {
    if (file_status(fd, nullptr, 0, other) && other.st_ino == file.st_ino &&
        other.st_dev == file.st_dev) {
      return fd;
    }
  }
  return -1;
}

uint64_t hash_content(int fd, int64_t size) {
  std::array<char, 1024> block{};
  uint64_t result = unknown_content;
  for (int64_t offset = 0; size <= max_hashed_size && offset < size; offset += block.size()) {
    const size_t count = read_at(fd, offset, block.data(), block.size());
    if (count == 0) return unknown_content;
    result = mix_words(result, hash({block.data(), count}));
  }
  return result;
}

uint64_t hash_file(const char* path, int64_t size) {
  return hash_content(File(path, O_RDONLY | O_NONBLOCK | keep_access_time).fd(), size);
}

}  // namespace

bool conflicts_with_saved_version(const char* path, Nanos wall_at_zero, const FileVersion& version,
                                  char* const* environment) {
  const uint64_t key = make_version_key(path, wall_at_zero);
  SavedVersion saved;
  File(get_cache_path(environment, false).c_str(), O_RDONLY)
      .read_at(get_offset(key), &saved, sizeof saved);
  if (saved.key != key || saved.size != version.size ||
      saved.shown_second != version.shown_time / second) {
    return false;
  }
  struct stat status{};
  if (saved.content_hash == unknown_content || !file_status(AT_FDCWD, path, 0, status)) return true;
  // Closing any descriptor of a file would release the record locks that the process holds on it.
  const int fd = find_open_descriptor(status);
  return saved.content_hash !=
         (fd >= 0 ? hash_content(fd, version.size) : hash_file(path, version.size));
}

void save_file_versions(const RunState& run, char* const* environment) {
  if (!run.has_file_versions) return;
  std::optional<File> cache;
  for (const FileVersions::Entry& entry : run.file_times.versions.get_entries()) {
    const char* path = run.file_times.versions.get_path(entry);
    struct stat status{};
    if (entry.path_offset == 0 || !file_status(AT_FDCWD, path, 0, status)) continue;
    if (!cache) cache.emplace(get_cache_path(environment, true).c_str(), O_WRONLY | O_CREAT);
    const FileVersion& version = entry.version;
    const bool is_current = to_nanos(*get_timestamps(status)[0]) == version.stamp;
    const SavedVersion saved{make_version_key(path, entry.wall_at_zero), version.size,
                             version.shown_time / second,
                             is_current ? hash_file(path, version.size) : unknown_content};
    cache->write_at(get_offset(saved.key), &saved, sizeof saved);
  }
}

}  // namespace seedpin::os
