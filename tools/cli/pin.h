// The settings of one run, from flags, then variables, then defaults.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "cli/shell_words.h"
#include "core/settings.h"

namespace seedpin {

// As typed. Empty means not given.
struct PinFlags {
  std::string seed;
  std::string epoch;
  std::string clock;
  std::string format;
  std::string root;
  std::string scope;
  std::string skip;
  bool rewind = false;
  bool no_plugins = false;
};

struct Pin {
  uint64_t seed = 0;
  Nanos epoch = 0;
  std::optional<ClockMode> clock;
  std::optional<SeedFormat> format{};
  std::filesystem::path root;  // Empty for the default.
  std::string scope;
  std::string skip;
  bool rewind = false;
  bool plugins = true;
  std::string zone{};        // For TZ. Empty for the caller's own.
  Nanos default_epoch = -1;  // The real time that became `epoch`, if none was given.

  // The seed, the epoch, and the others that were given.
  Variables variables() const;
  TestSettings test_settings() const { return {!plugins, rewind, epoch % second}; }
  std::string banner() const;
  // The one given, or else the default.
  std::filesystem::path project_root() const;
};

// Each throws Refusal for a bad value.
Pin resolve(const PinFlags& flags);
std::optional<uint64_t> given_seed(const std::string& flag);

// The name of the caller's own time zone.
std::string local_zone();

// 32 bits, so that JavaScript can hold it in a number.
uint64_t fresh_seed();

// Both with a fraction if there is one: 1710000000.5 and 2024-03-09T16:00:00.5Z.
std::string unix_seconds(Nanos time);
std::string iso_time(Nanos time);

// Empty if unset.
std::string environment_value(const char* name);

}  // namespace seedpin
