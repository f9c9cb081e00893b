#include <doctest/doctest.h>

#include <set>

#include "cli/format.h"
#include "trials/commands.h"
#include "trials/excerpt.h"
#include "trials/noise.h"
#include "trials/seed_list.h"
#include "trials/utf8.h"
#include "unit/dice.h"

using namespace seedpin;

TEST_CASE("a saved line reads back, however it was typed") {
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    Pin pin;
    pin.seed = dice.word();
    pin.epoch = dice.below(latest_time);
    pin.zone = "<" + dice.text("+03 #'\"\\=", 6) + ">";
    pin.format = round % 3 == 0 ? SeedFormat::v2 : SeedFormat::v1;
    std::string text = round % 2 == 0 ? "\xEF\xBB\xBF" : "";
    for (const auto& variable : pin.variables()) {
      text += dice.text(" \t", 2) + command_line({variable}, {}) + " ";
    }
    text += std::array{"\r\n", "# why\n\n", "/usr/bin/seedpin run -- A=1 b", ""}[dice.below(4)];
    const SeedList list = parse_seed_list(text, {});
    INFO(text);
    REQUIRE(list.trials.size() == 1);
    CHECK(list.trials[0].pin.variables() == pin.variables());
  }
}

TEST_CASE("each line of a seed list is a trial, a comment or a named problem") {
  Dice dice;
  for (int round = 0; round < 5000; ++round) {
    const SeedList list = parse_seed_list("\nTEST_SEED" + dice.text("= 1x'\"\\#TZ", 12), {});
    REQUIRE(list.trials.size() + list.problems.size() == 1);
    CHECK((list.problems.empty() ? list.trials[0].number == 2
                                 : list.problems[0].starts_with("line 2: ")));
  }
  CHECK(parse_seed_list("# seedpin seeds, format 3\n", {}).problems.size() == 1);
  CHECK(parse_seed_list("#Seedpin\u00a0seeds,  format\t2\n", {}).format == SeedFormat::v2);
}

TEST_CASE("the options of a saved command line apply") {
  const SeedList list = parse_seed_list(
      "TEST_SEED=1 seedpin run -q --seed=7 --epoch 2024-02-29 --fixtures dir --skip a --skip b "
      "--rewind -- ./test --seed 9 \"$UNSET_NAME\"",
      {});
  REQUIRE(list.trials.size() == 1);
  CHECK(command_line(list.trials[0].pin.variables(), {}) ==
        "TEST_SEED=7 TEST_EPOCH=1709164800 SEEDPIN_FORMAT=1 SEEDPIN_SKIP=a,b SEEDPIN_REWIND=1");
}

TEST_CASE("a saved line that cannot be read as a shell would is a problem") {
  const std::vector<std::pair<Text, Text>> cases{
      {"TEST_SEED=7 TZ='UTC TEST_EPOCH=5", "is not closed"},
      {"TEST_SEED=7 \\", "ends in a backslash"},
      {"TEST_SEED=7 SEEDPIN_SCOPE=$(pwd)", "is not supported"},
      {"TEST_SEED=7 SEEDPIN_SCOPE=$UNSET_NAME", "UNSET_NAME is not set"},
      {"TEST_SEED=7 seedpin run --epcoh 5 -- true", "is not an option"},
      {"TEST_SEED=7 seedpin run --epoch -- true", "needs a value"},
      {"seedpin hunt --seed 7 -- true", "expected seedpin run"}};
  for (const auto& [line, cause] : cases) {
    const SeedList list = parse_seed_list(line, {});
    REQUIRE(list.problems.size() == 1);
    CHECK(list.problems[0].contains(cause));
  }
}

TEST_CASE("every past occasion precedes its origin, in each zone and on each day") {
  for (const std::string& zone : awkward_zones()) {
    for (Nanos day = 0; day < 366; day += 13) {
      const Nanos origin = (1'704'067'200 + day * 86'400) * second;
      const Calendar calendar = awkward_times(origin, Direction::past, zone);
      CHECK(calendar.boundaries.at(0).name == "New Year's midnight");
      CHECK(std::ranges::max(calendar.days, {}, &Occasion::time).time < origin);
      CHECK(std::ranges::max(calendar.boundaries, {}, &Occasion::time).time < origin);
    }
  }
}

TEST_CASE("the seeds of a series never repeat") {
  std::set<uint64_t> seeds;
  for (uint64_t number = 0; number < 100'000; ++number) seeds.insert(nth_seed(7, number));
  CHECK(seeds.size() == 100'000);
  CHECK(with_day(42, 1'710'000'000 * second) == 20240309000000042);
  CHECK(with_day(20200229000000042, 1'710'000'000 * second) == 20200229000000042);
}

TEST_CASE("the calendar's occasions are what they are called") {
  const auto time_of = [](const char* zone, Text name) {
    Calendar calendar = awkward_times(1'710'000'000 * second, Direction::future, zone);
    calendar.days.insert(calendar.days.end(), calendar.boundaries.begin(),
                         calendar.boundaries.end());
    const auto found = std::ranges::find(calendar.days, name, &Occasion::name);
    return found == calendar.days.end() ? "none" : local_time(found->time, zone);
  };
  CHECK(time_of("UTC", "29 February") == "2028-02-29 12:00:00.000000 UTC");
  CHECK(time_of("UTC", "ISO week 53, in January") == "2027-01-01 12:00:00.000000 UTC");
  CHECK(time_of("UTC", "the moment the clocks go back") == "none");
  CHECK(time_of("Europe/Berlin", "the moment the clocks go forward") ==
        "2024-03-31 03:00:00.000000 CEST");
  CHECK(time_of("Europe/Berlin", "the moment the clocks go back") ==
        "2024-10-27 02:00:00.000000 CET");
  CHECK(time_of("Europe/Berlin", "New Year's midnight") == "2025-01-01 00:00:00.000000 CET");
}

TEST_CASE("durations, pids and temporary names do not tell lines apart, and values do") {
  const NoiseFilter filter{100 * second, {41, 42}, "/scratch/tmp"};
  const std::vector<std::pair<Text, Text>> alike{
      {"=== 3 passed in 0.12s ===", "== 3 passed in 61.02s (0:01:01) =="},
      {"  ok adds (5 ms)", "  ok adds"},
      {"Time: 0.4 s, estimated 1 s", "Time: 0.31 s"},
      {"Finished in 0.09s, 91.7 runs/s", "Finished in 1.2s, 7.0 runs/s"},
      {"  duration_ms: 1.25", "  duration_ms: 11.5"},
      {"--- PASS: TestA (0.00s)", "--- PASS: TestA (0.01s)"},
      {"real\t0m0.003s", "real\t1m2.5s"},
      {"Tests=3,  0 wallclock secs ( 0.02 usr = 0.03 CPU)",
       "Tests=3, 10 wallclock secs ( 0.1 usr = 0.2 CPU)"},
      {"  Duration  310ms (transform 60%, import 40%)", "  Duration  1.2s (import 70%, tests 30%)"},
      {"(node:7) Warning", "(node:8) Warning"},
      {"==7==ERROR, pid: 7", "==8==ERROR, pid: 8"},
      {"server[41]: up", "server[42]: up"},
      {"'/scratch/tmp/tmpab_c/file'", "'/scratch/tmp/tmpxyz/file'"},
      {"/tmp/pytest-of-me/pytest-9/test_a0", "/tmp/pytest-of-me/pytest-10/test_a0"}};
  for (const auto& [a, b] : alike) CHECK(filter.normalize_line(a) == filter.normalize_line(b));
  const std::vector<std::pair<Text, Text>> unlike{
      {"3 passed", "2 passed"},
      {"0.25", "0.26"},
      {"id 12sx", "id 13sx"},
      {"at 12:00:01", "at 12:00:02"},
      {"a5s", "a6s"},
      {"runtime: node, score 0.25", "runtime: node, score 0.26"},
      {"time: 1.5 s, score 0.25", "time: 1.5 s, score 0.26"},
      {"expires in 3600 s", "expires in 3601 s"},
      {"1 23", "12 3"},
      {"rapid 7", "rapid 8"},
      {"items[1]", "items[2]"},
      {"/tmp/a/one", "/tmp/a/two"},
      {"src/tmp/one", "src/tmp/two"}};
  for (const auto& [a, b] : unlike) CHECK(filter.normalize_line(a) != filter.normalize_line(b));
}

TEST_CASE("failures are alike if only their values differ") {
  CHECK(remove_values("a.c:12: expected 'if' == -3.5") ==
        remove_values("a.c:12: expected 'do' == 77"));
  CHECK(remove_values("a.c:12: failed") != remove_values("a.c:13: failed"));
  CHECK(remove_values("FAILED test_1") != remove_values("FAILED test_2"));
}

TEST_CASE("an excerpt has the failing test and the assertion message") {
  const std::vector<std::pair<Text, Words>> cases{
      {"ok 1 - throws an error\n--- FAIL: TestA\n    a_test.go:7: got 1\nFAIL\n",
       {"--- FAIL: TestA", "a_test.go:7: got 1"}},
      {"ERROR log 1\nERROR log 2\nERROR log 3\nFAIL: test_a (m.C)\nTraceback:\n  File \"m.py\"\n"
       "    self.assertEqual(a, b)\nAssertionError: 1 != 2\n\n-----\nFAILED (failures=1)\n",
       {"FAIL: test_a (m.C)", "AssertionError: 1 != 2"}},
      {" ❯ a.test.ts (1 test | 1 failed)\n   × is low 5ms\n⎯⎯ Failed Tests 1 ⎯⎯\n"
       " FAIL  a.test.ts > is low\n\033[31mAssertionError\033[0m: expected 2\n ❯ a.test.ts:2:5\n",
       {"× is low 5ms", "AssertionError: expected 2"}},
      {"FAIL ./a.test.js\n  ● adds\n\n    expect(received).toBe(expected)\n\n    Expected: 1\n"
       "    Received: 2\n\n    > 1 | test()\n",
       {"● adds", "expect(received).toBe(expected)", "Expected: 1", "Received: 2"}},
      {"[ RUN      ] S.T\na.cc:3: Failure\nValue of: x\n[  FAILED  ] S.T (0 ms)\n",
       {"[  FAILED  ] S.T (0 ms)", "a.cc:3: Failure", "Value of: x"}},
      {"test a ... FAILED\nthread 'a' panicked at lib.rs:3:5:\ntoo high\nnote: run with X\n",
       {"test a ... FAILED", "thread 'a' panicked at lib.rs:3:5:", "too high"}},
      {"=== RUN   TestA\n a_test.go:3: log\n--- PASS: TestA\n=== RUN   TestB\n a_test.go:7: got 1\n"
       "--- FAIL: TestB\n=== RUN   TestC\n a_test.go:9: log\n--- PASS: TestC\n",
       {"--- FAIL: TestB", "a_test.go:7: got 1"}},
      {"first\nlast\n\n", {"last"}}};
  for (const auto& [output, expected] : cases) {
    CHECK(join_strings(find_excerpt(output).get_lines(), "\n") == join_strings(expected, "\n"));
  }
}

TEST_CASE("escaping keeps printable UTF-8, and only that") {
  CHECK(escape_text("é ✓ 😀") == "é ✓ 😀");
  CHECK(escape_text("\xC0\xAF\xC2\x85\xE2\x80\xA8\xF4\x90\x80\x80\xE2\x9C") ==
        R"(\xc0\xaf\xc2\x85\xe2\x80\xa8\xf4\x90\x80\x80\xe2\x9c)");
  CHECK(truncate_text("a✓", 3) == "a");
}
