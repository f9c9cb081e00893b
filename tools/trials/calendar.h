// The dates and zones at which programs go wrong.
#pragma once

#include <string>
#include <vector>

#include "core/nanos.h"
#include "core/text.h"

namespace seedpin {

struct Occasion {
  std::string name;
  std::string zone;
  Nanos time = 0;
};

enum class Direction : int8_t { past = -1, future = 1 };

// All lie on one side of a given time, and as near to it as they can.
struct Calendar {
  std::vector<Occasion> days;        // Times to start at.
  std::vector<Occasion> boundaries;  // Instants to put between two readings. New Year is first.
};

Calendar awkward_times(Nanos origin, Direction direction, const std::string& zone);

// Whether `zone` is in this machine's database, or is a POSIX rule such as EST5EDT. libc takes any
// other value of TZ for UTC.
bool is_known_zone(Text zone);
// Throws Refusal unless it is.
void require_known_zone(Text zone);

// With daylight saving at odd times or by odd amounts, odd offsets, or the most extreme ones.
// Only those that this machine knows.
std::vector<std::string> awkward_zones();

// As in "2024-03-09 11:00:00.000001 EST".
std::string local_time(Nanos time, const std::string& zone);

// An hour of some day, in the month that holds `time`. Days past its end roll over.
Nanos local_hour(Nanos time, int day, int hour, const std::string& zone);

}  // namespace seedpin
