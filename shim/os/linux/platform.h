#pragma once

#include <elf.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <ctime>

#include "core/text.h"

#define SEEDPIN_BSS_SECTION(name) [[gnu::section(".bss." name)]]

// The linker puts the entries of a list side by side, and names its two ends.
#define SEEDPIN_LIST_ENTRY(list) [[gnu::used, gnu::retain, gnu::section("seedpin_" list)]]
#define SEEDPIN_LIST_START(list) __asm__("__start_seedpin_" list)
#define SEEDPIN_LIST_END(list) __asm__("__stop_seedpin_" list)

namespace seedpin::os {

constexpr const char* preload_variable = "LD_PRELOAD";
constexpr Text preload_separators = ": ";
constexpr Text library_name = "libseedpin.so";

#if defined(__GLIBC__)
constexpr bool is_musl = false;
#else
constexpr bool is_musl = true;
#endif

#if defined(__x86_64__)
constexpr int elf_machine = EM_X86_64;
#else
constexpr int elf_machine = EM_AARCH64;
#endif

constexpr int keep_access_time = O_NOATIME;
constexpr int precise_packet_time = SCM_TIMESTAMPNS;
constexpr bool select_leaves_remainder = true;

constexpr const char* unwinder_library = "libunwind.so.8";
constexpr const char* unwinder_function = "unw_backtrace";

constexpr bool is_wall_clock(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
         clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI;
}

constexpr bool needs_privilege(clockid_t clock) { return clock == CLOCK_REALTIME_ALARM; }

// The clock that timeouts are computed from.
constexpr clockid_t monotonic_clock = CLOCK_MONOTONIC;

constexpr clockid_t file_clock = CLOCK_REALTIME_COARSE;

constexpr bool is_monotonic_clock(clockid_t clock) {
  return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE;
}

// As opposed to the clocks of processor time.
constexpr bool measures_elapsed_time(clockid_t clock) {
  return is_wall_clock(clock) || is_monotonic_clock(clock) || clock == CLOCK_BOOTTIME ||
         clock == CLOCK_BOOTTIME_ALARM;
}

// For each width of struct stat.
// The times of modification, change and access.
constexpr auto get_timestamps(auto& status) {
  return std::array{&status.st_mtim, &status.st_ctim, &status.st_atim};
}

}  // namespace seedpin::os
