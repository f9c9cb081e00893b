// What a run remembers so that every process is shown the same file times.
#pragma once

#include "core/keys.h"
#include "core/nanos.h"
#include "core/run/lossy_map.h"
#include "core/shared_time.h"

namespace seedpin {

// The latest version of a file that the run has examined by name.
struct FileVersion {
  Nanos stamp = 0;         // On disk.
  Nanos natural_time = 0;  // What the clock alone would show.
  Nanos shown_time = 0;
  Nanos first_stamp = 0;  // Of the first version that was shown in the same second.
  int64_t size = 0;
};

class FileVersions {
 public:
  struct Entry {
    std::atomic<uint64_t> key = 0;
    FileVersion version;
    Nanos wall_at_zero = 0;
    uint32_t path_offset = 0;  // Zero if the path was not kept.
  };

  // The entry for `path`, which is empty if it is new. It may replace that of another path.
  Entry& get_entry(Text path) {
    const uint64_t key = hash(path) | 1;
    Entry* entry = nullptr;
    for (size_t probe = 0; probe < 4; ++probe) {
      entry = &entries_[(key / 2 + probe) % entries_.size()];
      if (entry->key == key) return *entry;
      if (entry->key == 0) break;
    }
    entry->version = {};
    entry->path_offset = 0;
    entry->key = key;
    return *entry;
  }

  void keep_path(Entry& entry, Text path) {
    if (entry.path_offset != 0) return;
    const uint64_t offset = path_bytes_used_.fetch_add(path.size() + 1) + 1;
    if (offset + path.size() >= paths_.size()) return;
    path.copy(&paths_[offset], path.size());
    entry.path_offset = offset;
  }

  const auto& get_entries() const { return entries_; }
  const char* get_path(const Entry& entry) const {
    return &paths_[entry.path_offset % paths_.size()];
  }

 private:
  std::array<Entry, 1 << 13> entries_{};
  std::atomic<uint64_t> path_bytes_used_ = 0;
  std::array<char, 1 << 20> paths_{};
};

struct FileTimeTables {
  LossyMap<1 << 17> assigned_times;  // By file and stamp: the time that a program has set.
  LossyMap<1 << 15> shown_times;     // By file and stamp, and by stamp alone.
  LossyMap<1 << 14> stamps;          // By shown time.
  FileVersions versions;
  SharedTime latest_shown_time;  // Of a regular file.
};

}  // namespace seedpin
