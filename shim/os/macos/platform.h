#pragma once

#include <sys/stat.h>

#include <array>
#include <ctime>

#include "core/text.h"

extern "C" char** environ;

// macOS has no use for these, but the code that is shared speaks in their terms.
struct itimerspec {
  timespec it_interval;
  timespec it_value;
};
constexpr int TIMER_ABSTIME = 1;  // NOLINT(readability-identifier-naming)

#define SEEDPIN_BSS_SECTION(name)

#define SEEDPIN_LIST_ENTRY(list) [[gnu::used, gnu::section("__DATA,__" list)]]
#define SEEDPIN_LIST_START(list) __asm__("section$start$__DATA$__" list)
#define SEEDPIN_LIST_END(list) __asm__("section$end$__DATA$__" list)

namespace seedpin::os {

constexpr const char* preload_variable = "DYLD_INSERT_LIBRARIES";
constexpr Text preload_separators = ":";
constexpr Text library_name = "libseedpin.dylib";

constexpr int keep_access_time = 0;
constexpr int precise_packet_time = -1;
constexpr bool select_leaves_remainder = false;

// The system's own libunwind is behind this one.
constexpr const char* unwinder_library = "/usr/lib/libSystem.B.dylib";
constexpr const char* unwinder_function = "backtrace";

constexpr bool is_wall_clock(clockid_t clock) { return clock == CLOCK_REALTIME; }
constexpr bool needs_privilege(clockid_t /*clock*/) { return false; }

// The clock that timeouts are computed from. It is also that of mach_absolute_time.
constexpr clockid_t monotonic_clock = CLOCK_UPTIME_RAW;
constexpr clockid_t file_clock = CLOCK_REALTIME;
constexpr bool is_monotonic_clock(clockid_t clock) { return clock == CLOCK_UPTIME_RAW; }

// As opposed to the clocks of processor time.
constexpr bool measures_elapsed_time(clockid_t clock) {
  return clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

// The times of modification, change, access and birth.
constexpr auto get_timestamps(auto& status) {
  return std::array{&status.st_mtimespec, &status.st_ctimespec, &status.st_atimespec,
                    &status.st_birthtimespec};
}

}  // namespace seedpin::os
