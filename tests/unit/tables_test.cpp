// What the run's tables do when they fill.

#include <doctest/doctest.h>

#include <memory>
#include <vector>

#include "core/run/run_state.h"

using namespace seedpin;

TEST_CASE("claims count repeats, and say when they are full") {
  Claims<16> claims;
  for (uint32_t repeat = 0; repeat < 3; ++repeat) {
    for (uint64_t i = 0; i < 16; ++i) REQUIRE(claims.claim(root_key(i)) == repeat);
  }
  CHECK(!claims.claim(root_key(16)));
}

TEST_CASE("the run's claims hold their stated limit") {
  const auto run = std::make_unique<RunState>();
  uint32_t first_claims = 0;
  for (uint64_t i = 0; i < 400'000; ++i) {
    first_claims += run->claims.claim(root_key(i)) == 0 ? 1 : 0;
  }
  CHECK(first_claims == 400'000);
}

TEST_CASE("a ticket waits only for earlier ones that are still held") {
  TicketQueue queue;
  const Ticket first = queue.take();
  const Ticket later = queue.take();
  CHECK(queue.ahead_of(first) == 0);
  CHECK(queue.ahead_of(later) == first);
  queue.give_up(first);
  CHECK(queue.ahead_of(later) == 0);
}

TEST_CASE("notes are kept once, and overflow is reported") {
  Notes notes;
  for (int i = 0; i < 1000; ++i) notes.add(Gap::skipped, "ssh");
  CHECK((notes.all()[0].written && !notes.all()[1].written && !notes.overflowed()));
  for (int i = 0; i < 1000; ++i) notes.add(Gap::skipped, std::to_string(i));
  CHECK(notes.overflowed());
}

TEST_CASE("a full lossy map keeps the newest entry, and never gives another key's value") {
  LossyMap<64> map;
  for (int64_t value = 0; value < 1000; ++value) {
    map.insert(mix_words(1, value), value);
    REQUIRE(map.find(mix_words(1, value)) == value);
    REQUIRE(map.find(mix_words(1, value / 2)).value_or(value / 2) == value / 2);
  }
}

TEST_CASE("the run's assigned file times hold their stated limit") {
  const auto tables = std::make_unique<FileTimeTables>();
  constexpr int64_t limit = 40'000;
  for (int64_t value = 0; value < limit; ++value) {
    tables->assigned_times.insert(mix_words(value, 1), value);
  }
  int64_t found_count = 0;
  for (int64_t value = 0; value < limit; ++value) {
    found_count += tables->assigned_times.find(mix_words(value, 1)) == value ? 1 : 0;
  }
  CHECK(found_count == limit);
}

TEST_CASE("the process log keeps the failures that no parent dealt with") {
  const auto log = std::make_unique<ProcessLog>();
  const auto always = [](int32_t) { return true; };
  for (int32_t pid = 1; pid <= 256; ++pid) log->open(pid, always)->parent = 1000 + pid;
  CHECK(log->open(257, always) == nullptr);
  CHECK(log->open(257, [](int32_t pid) { return pid != 9; }) != nullptr);

  log->reaped(1, 256, true);
  log->reaped(2, 512, true);
  log->reaped(3, 0, false);
  log->reaped(1001, 0, false);
  std::vector<int> statuses;
  log->for_each_failure(
      [&](const ProcessRecord& record) { statuses.push_back(record.wait_status); });
  CHECK(statuses == std::vector{512});
}
