#include "core/settings.h"

#include <doctest/doctest.h>

#include <array>
#include <ctime>

#include "cli/format.h"
#include "core/handoff.h"
#include "unit/dice.h"

using namespace seedpin;

namespace {

template <class Value>
Value accepted(const Parsed<Value>& parsed) {
  REQUIRE(std::string(parsed.problem).empty());
  return parsed.value;
}

std::string format_utc(const char* pattern, time_t seconds) {
  std::array<char, 64> buffer{};
  return {buffer.data(),
          std::strftime(buffer.data(), buffer.size(), pattern, std::gmtime(&seconds))};
}

}  // namespace

TEST_CASE("every seed reads back, however it is typed") {
  Dice dice;
  for (int i = 0; i < 2000; ++i) {
    const uint64_t seed = dice.word() >> dice.below(64);
    for (const char* format : {"{}", "  {} \r\n", "000{}", "0x{:x}", "0X{:X}", "\xEF\xBB\xBF{}"}) {
      CHECK(accepted(parse_seed(vformat_text(format, std::make_format_args(seed)))) == seed);
    }
  }
  CHECK(accepted(parse_seed("18446744073709551615")) == UINT64_MAX);
}

TEST_CASE("a bad seed is refused with its cause") {
  for (const char* text : {"12abc", "-1", "1.5", "1 2", "0x", "0xg", "1e3", ""}) {
    CHECK(contains(parse_seed(text).problem, "not an unsigned"));
  }
  for (const char* text : {"18446744073709551616", "0x10000000000000000"}) {
    CHECK(contains(parse_seed(text).problem, "too large"));
  }
}

TEST_CASE("every spelling of an instant agrees with libc's calendar") {
  Dice dice;
  for (int i = 0; i < 2000; ++i) {
    const time_t seconds = 86'400 + dice.below(8'999'000'000);
    for (const char* format : {"%FT%TZ", "%F %T", " %Ft%Tz\r", "%Y%m%dT%H%M%SZ", "%F %T UTC"}) {
      CHECK(accepted(parse_epoch(format_utc(format, seconds))) == seconds * second);
    }
    CHECK(accepted(parse_epoch(format_utc("%FT%T+05:30", seconds + 19'800))) == seconds * second);
    CHECK(accepted(parse_epoch(format_utc("%F %T.5 -0800", seconds - 28'800))) ==
          seconds * second + second / 2);
    CHECK(accepted(parse_epoch(format_text("00{}.25", seconds))) == seconds * second + second / 4);
    CHECK(accepted(parse_epoch(format_utc("%F", seconds))) == seconds / 86'400 * 86'400 * second);
  }
  CHECK(accepted(parse_epoch("0")) == 0);
  CHECK(accepted(parse_epoch("@5")) == 5 * second);
  CHECK(accepted(parse_epoch("2255-12-31T23:59:59,5+00:00")) == latest_time - second / 2);
}

TEST_CASE("a bad epoch is refused with its cause") {
  CHECK(contains(parse_epoch("1710000000000").problem, "milliseconds"));
  CHECK(contains(parse_epoch("99999999999999999999999").problem, "milliseconds"));
  for (const char* text : {"03/04/2024", "12abc", "yesterday", "2024-3-9", "1.", "2024-03-09T16"}) {
    CHECK(contains(parse_epoch(text).problem, "neither"));
  }
  for (const char* text : {"2023-02-29", "2024-13-01", "2024-03-09T24:00"}) {
    CHECK(contains(parse_epoch(text).problem, "exists"));
  }
  for (const char* text : {"-1", "1969-12-31T23:59:59"}) {
    CHECK(contains(parse_epoch(text).problem, "before 1970"));
  }
  for (const char* text : {"9100000000", "2256-01-01", "9999-01-01"}) {
    CHECK(contains(parse_epoch(text).problem, "after"));
  }
}

TEST_CASE("durations and clock modes") {
  CHECK(accepted(parse_duration("90m")) == 5400 * second);
  CHECK(accepted(parse_duration("1.5H")) == 5400 * second);
  CHECK(accepted(parse_duration("1h 30 m")) == 5400 * second);
  CHECK(accepted(parse_duration("5400")) == 5400 * second);
  CHECK(accepted(parse_duration("-2d250ms")) == -172'800 * second - 250 * millisecond);
  for (const char* text : {"", "m", "1x", "1h30", "1month", "99999999w"}) {
    CHECK(!parse_duration(text).problem.empty());
  }
  CHECK(accepted(parse_clock_mode(" Flow\r")) == ClockMode::flow);
  CHECK(!parse_clock_mode("fast").problem.empty());
}

TEST_CASE("no text makes a parser give a time out of range") {
  Dice dice;
  for (int i = 0; i < 100'000; ++i) {
    const std::string text = dice.text("00112299-:.T Z+hd", 26);
    const Nanos epoch = parse_epoch(text).value;
    REQUIRE((epoch >= 0 && epoch < latest_time));
    REQUIRE(std::abs(parse_duration(text).value) < latest_time);
  }
}

TEST_CASE("a handoff reads back, and a cut one is not read at all") {
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    Handoff sent;
    sent.settings = {dice.word(), std::nullopt, ClockMode::frozen};
    sent.origin = {{dice.word(), dice.word()}, CountedArguments::all, true};
    sent.lineage = {UINT64_MAX, UINT64_MAX};
    sent.run = {static_cast<int32_t>(dice.below(1 << 22)), 500, dice.word()};
    sent.wall_at_zero = -dice.below(latest_time);
    const std::string root = dice.text("/a1: ", 20);
    sent.root = root;
    const std::string numbers(spell_numbers(sent).text());
    std::string text = numbers + root + "ssh,1:";
    mark_as_relayed(text.data(), true);

    const Handoff received = read_handoff(text).value();
    CHECK((received.settings.seed == sent.settings.seed && !received.settings.epoch));
    CHECK((received.origin.key == sent.origin.key && received.origin.is_private &&
           received.relayed && received.skipped));
    CHECK((received.run == sent.run && received.wall_at_zero == sent.wall_at_zero));
    CHECK((received.root == root && received.skip_list == "ssh,1:"));
    CHECK(!read_handoff(Text(numbers).substr(0, dice.word() % numbers.size())));
  }
}
