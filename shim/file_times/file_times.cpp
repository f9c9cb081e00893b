#include "file_times/file_times.h"

#include <cstdlib>

#include "file_times/mapping.h"
#include "os/clocks.h"
#include "os/descriptors.h"
#include "os/startup.h"
#include "os/system.h"
#include "os/version_cache.h"
#include "state/wall_clock.h"

namespace seedpin::file_times {
namespace {

FileTimeTables& get_tables() { return process.run->file_times; }
const RunClock& get_run_times() { return process.run->clock; }

Nanos get_epoch() { return process.settings.epoch.value_or(0) + process.run->tests.epoch_fraction; }
OldFileMapping get_old_file_mapping() { return {get_epoch(), get_run_times().file_clock_start}; }

uint64_t make_stamp_key(uint64_t device, uint64_t inode, Nanos stamp) {
  return mix_words(inode ^ device << 40, stamp);
}

// Two different times that were set together may share a stamp.
uint64_t make_assignment_key(uint64_t device, uint64_t inode, Nanos stamp, bool is_access) {
  return make_stamp_key(device, is_access ? ~inode : inode, stamp);
}

timespec to_signed_timespec(Nanos time) {
  const Nanos fraction = ((time % second) + second) % second;
  return {(time - fraction) / second, fraction};
}

// Python validates its bytecode by the second of the source. With other times than natively, it
// would compile and rewrite its whole library.
bool keeps_real_times(const File& file) {
  return process.is_python && file.path != nullptr && Text(file.path).ends_with(".py");
}

// The pinned date at which the kernel took `stamp`. If `can_step`, the clock may move a little.
Nanos find_natural_time(Nanos stamp, bool can_step) {
  const RunClock& run = get_run_times();
  const Nanos zero =
      clock::get_wall_at_zero() + process.run->advances.get_offset_at(stamp, run.advanced);
  const Nanos now = clock::get_time();
  const Nanos monotonic_stamp = stamp - run.real_start + run.monotonic_start;
  if (const std::optional<Nanos> origin = clock::get_real_origin()) {
    return zero + std::clamp<Nanos>(monotonic_stamp - *origin, 0, now);
  }
  const Moment moment = find_moment(process.run->steps, stamp, now, run.file_clock_start);
  const Nanos time = zero + moment.time + get_spread_offset(stamp - moment.file_clock);
  // Just before that millisecond, since the kernel's own stamps lag the clock too.
  if ((zero + moment.time) % second >= spread) return time - spread;
  // That would be the previous second. So the files come after it, and the clock moves past them.
  if (!clock::is_counting()) return std::min(time, zero + now);
  if (can_step) clock::defer_step_to(moment.time + spread);
  const bool has_read_since = clock::get_last_reading_real_time() >= monotonic_stamp;
  return has_read_since && thread.last_reading != 0 ? std::min(time, thread.last_reading) : time;
}

// Files with one stamp get one time, unless their writers were at different times.
Nanos find_shared_time(Nanos stamp, bool can_step) {
  const Nanos time = find_natural_time(stamp, can_step);
  const uint64_t key = mix_words(0, stamp);
  const std::optional<Nanos> known = get_tables().shown_times.find(key);
  if (known && *known <= time && time - *known < 20 * millisecond) return *known;
  get_tables().shown_times.insert(key, time);
  return time;
}

using AbsolutePath = FixedText<512>;

void make_absolute(const File& file, AbsolutePath& out) {
  Text name = file.path != nullptr ? file.path : "";
  if (!name.starts_with('/')) {
    out.resize(os::get_descriptor_target(file.dirfd, out.data(), AbsolutePath::capacity()));
    if (!name.empty()) out << "/";
  }
  while (consume(name, "./")) {
  }
  out << name;
}

// An earlier time could make a new source look older than its output, so that needs a free second.
Nanos move_to_adjacent_second(Nanos time) {
  const Nanos start = round_down(time, second);
  return get_tables().latest_shown_time.get() < start ? start - millisecond : start + second;
}

[[gnu::noinline]] Nanos record_version(const File& file, const Metadata& metadata, Nanos stamp,
                                       Nanos time) {
  AbsolutePath path;
  make_absolute(file, path);
  FileVersions& versions = get_tables().versions;
  FileVersions::Entry& entry = versions.get_entry(path.text());
  if (entry.version.stamp == stamp) return entry.version.shown_time;
  const bool is_regular = S_ISREG(metadata.mode);
  FileVersion version = separate_versions(entry.version, {.stamp = stamp,
                                                          .natural_time = time,
                                                          .shown_time = time,
                                                          .size = is_regular ? metadata.size : -1});
  if (version.size > 0 && !path.overflowed()) {
    entry.wall_at_zero = get_epoch();
    if (!get_run_times().has_default_epoch &&
        os::conflicts_with_saved_version(path.c_str(), entry.wall_at_zero, version,
                                         os::start_vectors().environment)) {
      version.shown_time = move_to_adjacent_second(version.shown_time);
    }
    versions.keep_path(entry, path.text());
    process.run->has_file_versions = true;
    get_tables().latest_shown_time.raise(version.shown_time);
  }
  entry.version = version;
  return version.shown_time;
}

// A cache examines a file by its name, or as it reads it. The writer's own look is not a version.
Nanos show_new_stamp(const File& file, const Metadata& metadata, Nanos stamp,
                     bool is_modification) {
  const Text name = file.path != nullptr ? file.path : "";
  const uint64_t key =
      mix_words(make_stamp_key(metadata.device, metadata.inode, stamp), clock::get_wall_at_zero());
  const uint64_t name_key = is_modification ? mix_words(key, hash(name)) : key;
  FileTimeTables& tables = get_tables();
  if (const std::optional<Nanos> known = tables.shown_times.find(name_key)) return *known;

  const bool can_step = is_modification && !name.empty() && S_ISREG(metadata.mode);
  const Nanos natural_time = find_shared_time(stamp, can_step);
  Nanos time = tables.shown_times.find(key).value_or(natural_time);
  if (is_modification && (!name.empty() || (S_ISREG(metadata.mode) && metadata.size > 0 &&
                                            os::is_read_only(file.dirfd)))) {
    time = record_version(file, metadata, stamp, time);
    tables.shown_times.insert(name_key, time);
  }
  tables.shown_times.insert(key, time);
  tables.stamps.insert(mix_words(0, time), stamp);
  return time;
}

[[gnu::noinline]] void show_changed_file(const File& file, const Metadata& metadata,
                                         std::span<timespec* const> times) {
  const Nanos change_stamp = to_nanos(*times[1]);
  for (timespec* time : times) {
    const Nanos stamp = to_nanos(*time);
    const uint64_t key =
        make_assignment_key(metadata.device, metadata.inode, stamp, time == times[2]);
    std::optional<Nanos> shown =
        process.run->has_assigned_times ? get_tables().assigned_times.find(key) : std::nullopt;
    // The kernel never stamps ahead of its own clock.
    const bool is_new = stamp >= get_run_times().file_clock_start &&
                        (stamp <= change_stamp || stamp <= os::real_time(CLOCK_REALTIME));
    if (!shown) {
      shown = is_new ? show_new_stamp(file, metadata, stamp, time == times[0])
                     : get_old_file_mapping().to_shown(stamp);
    }
    if (*shown != stamp) *time = to_signed_timespec(*shown);
  }
}

// Keeps the order of dates, for the build tools that see the stamps themselves.
Nanos find_stamp(Nanos time) {
  if (const std::optional<Nanos> stamp = get_tables().stamps.find(mix_words(0, time))) {
    return *stamp;
  }
  const Nanos start = get_run_times().file_clock_start;
  const Nanos epoch = get_epoch();
  const OldFileMapping old_files = get_old_file_mapping();
  if (time < epoch - millisecond) {
    // No file from before the run is shown in this gap. Each day of it gets a second.
    const bool is_in_gap =
        time >= std::max(start - old_files.get_shift(), epoch - OldFileMapping::recent_span);
    return is_in_gap ? start - ((epoch - time) / (day / second)) : old_files.to_stamp(time);
  }
  // A date that is far ahead is a real one, such as that of a file in an archive.
  const Nanos lead = time - clock::get_wall_time();
  if (lead > 2 * day) return time;
  const Nanos stamp = std::max(start, os::read_file_clock() + lead);
  get_tables().stamps.insert(mix_words(0, time), stamp);
  return stamp;
}

// As opposed to UTIME_NOW, UTIME_OMIT, and a value that nanoseconds cannot hold.
bool is_date(const timespec& time) {
  return time.tv_nsec >= 0 && time.tv_nsec < second && std::abs(time.tv_sec) < forever / second;
}

}  // namespace

void show_times(const File& file, const Metadata& metadata, std::span<timespec* const> times) {
  if (!wall_clock::is_pinned() || keeps_real_times(file)) return;
  // Only names in a file system are compared with now, and this spares each pipe a lookup.
  if (file.path == nullptr && !S_ISREG(metadata.mode) && !S_ISDIR(metadata.mode)) return;
  const Nanos start = get_run_times().file_clock_start;
  for (const timespec* time : times) {
    if (to_nanos(*time) >= start) return show_changed_file(file, metadata, times);
  }
  const OldFileMapping old_files = get_old_file_mapping();
  for (timespec* time : times) {
    const Nanos stamp = to_nanos(*time);
    const Nanos shown = old_files.to_shown(stamp);
    if (shown != stamp) *time = to_signed_timespec(shown);
  }
}

Nanos show_kernel_time(Nanos stamp) {
  return wall_clock::is_pinned() ? std::max<Nanos>(0, find_natural_time(stamp, false)) : stamp;
}

Assignment::Assignment(const File& file, const timespec* times) : file_(file), given_(times) {
  if (times == nullptr || !wall_clock::is_pinned() || keeps_real_times(file)) return;
  for (size_t i = 0; i < stamps_.size(); ++i) {
    stamps_[i] = times[i];
    if (!is_date(times[i])) continue;
    // Zero is how reproducible builds say "no date".
    if (times[i].tv_sec != 0) stamps_[i] = to_signed_timespec(find_stamp(to_nanos(times[i])));
    is_translated_ = true;
  }
}

// The stamps are read back, since the file system may have rounded them.
int Assignment::finish(long result) const {
  struct stat status{};
  const char* path = file_.path != nullptr && file_.path[0] != '\0' ? file_.path : nullptr;
  if (result != 0 || !is_translated_ || !os::file_status(file_.dirfd, path, file_.flags, status)) {
    return static_cast<int>(result);
  }
  const auto stored = os::get_timestamps(status);
  for (size_t i = 0; i < stamps_.size(); ++i) {
    if (!is_date(given_[i])) continue;
    const Nanos stamp = to_nanos(*stored[i == 0 ? 2 : 0]);
    const Nanos time = to_nanos(given_[i]);
    const bool is_clamped = std::abs(stamp - to_nanos(stamps_[i])) > day;
    const bool shows_itself =
        stamp < get_run_times().file_clock_start && get_old_file_mapping().to_shown(stamp) == time;
    if (is_clamped || shows_itself) continue;
    get_tables().assigned_times.insert(
        make_assignment_key(status.st_dev, status.st_ino, stamp, i == 0), time);
    process.run->has_assigned_times = true;
  }
  return 0;
}

}  // namespace seedpin::file_times
