#include <doctest/doctest.h>

#include <memory>
#include <vector>

#include "core/settings.h"
#include "file_times/mapping.h"
#include "unit/dice.h"

using namespace seedpin;

TEST_CASE("files from before the run keep their order, precede the epoch, and map back") {
  using file_times::day;
  Dice dice;
  for (int round = 0; round < 5000; ++round) {
    const Nanos run_start = 1'700'000'000 * second + dice.below(3650 * day);
    const Nanos epoch = round % 2 == 0 ? run_start - dice.below(9 * day) : dice.below(latest_time);
    const file_times::OldFileMapping mapping(epoch, run_start);
    const Nanos later =
        round_down(run_start - dice.below(round % 4 < 2 ? 20 * day : run_start / 2), second);
    const Nanos earlier = later - second - dice.below(round % 3 == 0 ? 2 : later / 2);
    REQUIRE(mapping.to_shown(later) <= std::min(epoch, later));
    REQUIRE(mapping.to_shown(earlier) < mapping.to_shown(later));
    REQUIRE(mapping.to_stamp(mapping.to_shown(later)) == later);
    if (later > run_start - 29 * day) REQUIRE((later - mapping.to_shown(later)) % day == 0);
    if (earlier < epoch - 60 * day) REQUIRE(mapping.to_shown(earlier) == earlier);
  }
}

TEST_CASE("a new file has the time of its writer, whatever other threads did meanwhile") {
  Dice dice;
  const auto steps = std::make_unique<StepLog>();
  std::vector<std::pair<Nanos, Nanos>> files;
  Nanos file_clock = second;
  Nanos now = 0;
  for (int round = 0; round < 300; ++round) {
    files.emplace_back(file_clock, now);
    const Nanos length = (5 + dice.below(100)) * millisecond;
    file_clock += length + dice.below(second);
    steps->add({now + 3600 * second, now + 3601 * second, file_clock});
    steps->add({now, now + length, file_clock});
    now += length;
  }
  for (const auto& [stamp, time] : files) {
    REQUIRE(file_times::find_moment(*steps, stamp, now + 7 * tick, second).time == time);
  }
}

TEST_CASE("stamps within one millisecond of the timeline keep their order") {
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const Nanos elapsed = dice.below(60 * second);
    const Nanos later = file_times::get_spread_offset(elapsed + 4 * millisecond);
    REQUIRE((file_times::get_spread_offset(elapsed) < later && later < file_times::spread));
  }
}

TEST_CASE("versions that are a real second or millisecond apart never share a shown one") {
  Dice dice;
  for (int round = 0; round < 200; ++round) {
    std::vector<FileVersion> versions{{}};
    Nanos stamp = second;
    Nanos time = 5 * second;
    for (int count = 0; count < 40; ++count) {
      const Nanos gap = 1 + dice.below(millisecond << dice.below(12));
      stamp += gap;
      time += dice.below(4) == 0 ? dice.below(gap) : 0;
      const FileVersion next =
          file_times::separate_versions(versions.back(), {stamp, time, time, 0, 7});
      REQUIRE(next.shown_time >= time);
      for (const FileVersion& old : std::span(versions).subspan(1)) {
        REQUIRE(next.shown_time > old.shown_time);
        for (const Nanos unit : {millisecond, second}) {
          if (stamp - old.stamp >= unit) REQUIRE(next.shown_time / unit != old.shown_time / unit);
        }
      }
      versions.push_back(next);
    }
  }
}
