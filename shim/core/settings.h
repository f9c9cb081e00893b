// The settings of a run, and how they are spelled.
#pragma once

#include <cstdint>
#include <optional>

#include "core/nanos.h"
#include "core/seed_format.h"
#include "core/text.h"

namespace seedpin {

namespace variable {
constexpr const char* seed = "TEST_SEED";
constexpr const char* epoch = "TEST_EPOCH";
constexpr const char* clock = "SEEDPIN_CLOCK";
constexpr const char* format = "SEEDPIN_FORMAT";
constexpr const char* root = "SEEDPIN_ROOT";
constexpr const char* scope = "SEEDPIN_SCOPE";
constexpr const char* skip = "SEEDPIN_SKIP";
constexpr const char* rewind = "SEEDPIN_REWIND";
constexpr const char* plugins = "SEEDPIN_PLUGINS";
// Set by seedpin for itself.
constexpr const char* run = "SEEDPIN_RUN";
constexpr const char* handoff = "SEEDPIN_HANDOFF";
}  // namespace variable

// The exit status for seedpin's own errors, as in `env`.
constexpr int status_refused = 125;

// The start of 2256, a few years before 64 bits of nanoseconds run out.
constexpr Nanos latest_time = 9'025'257'600 * second;

constexpr size_t longest_skip_list = 4000;

enum class ClockMode : uint8_t { pinned, flow, frozen };

struct Settings {
  std::optional<uint64_t> seed;
  std::optional<Nanos> epoch;
  ClockMode clock = ClockMode::pinned;
  SeedFormat format = current_seed_format;
};

// What `seedpin run` tells the plug-ins for test runners. All zeros are the defaults.
struct TestSettings {
  bool without_plugins = false;
  bool rewinds = false;
  Nanos epoch_fraction = 0;  // The command is shown whole seconds.
};

template <class Value>
struct Parsed {
  Value value{};
  Text problem;  // Completes the sentence "<the input> ...". Empty on success.
};

Parsed<uint64_t> parse_seed(Text text);
Parsed<Nanos> parse_epoch(Text text);
// Digits such as 20240309, which parse_epoch refuses as Unix seconds.
bool resembles_date(Text text);
Parsed<ClockMode> parse_clock_mode(Text text);
Parsed<SeedFormat> parse_seed_format(Text text);
Parsed<bool> parse_switch(Text text);
Parsed<Text> parse_skip_list(Text text);
Parsed<Nanos> parse_duration(Text text);

Text name_of(ClockMode mode);

}  // namespace seedpin
