// Every test runner gets the same small suite: three files of three tests. Each test appends its
// name, what it drew and the time to the file "draws".

#include <map>
#include <set>

#include "end_to_end/project.h"

namespace {

struct Runner {
  std::string file_name;  // In this and the others, FILE stands for a, b or c.
  std::string source;
  std::string suite;
  std::string parallel;
  std::string alone;   // Runs only the second test of b.
  std::string golden;  // Its first and last draws. Saved seeds rely on them, so they stay.
  std::string shuffled{};
  std::string own_seed{};  // Added to `shuffled`.
  std::string build = "true";
  int scopes_per_test = 1;  // Each takes a step of the clock.
};

std::string for_file(std::string text, const std::string& file) {
  for (size_t at = 0; (at = text.find("FILE", at)) != std::string::npos;) text.replace(at, 4, file);
  return text;
}

class Suite : public Project {
 public:
  explicit Suite(Runner runner) : runner_(std::move(runner)) {
    native("mkdir test && ln -s " BUILD_FOLDER
           "/node-packages/node_modules . && echo {} >package.json");
    std::string padding;  // Jest orders files by size, and those of one size by chance.
    for (const char* file : {"a", "b", "c"}) {
      write(for_file(runner_.file_name, file), for_file(runner_.source, file) + (padding += "\n"));
    }
    native(runner_.build);
  }

  void check_everything() {
    const Draws all = draws(runner_.suite);
    check_distinct(all);
    for (int i = 0; i < 2; ++i) CHECK(draws(runner_.parallel) == all);
    CHECK(draws(runner_.alone) == Draws{*all.find("b2")});
    CHECK(all.at("b2").front() + ' ' + all.at("b2").back() == runner_.golden);
    CHECK(draws(runner_.suite, "--seed 2").at("b2") != all.at("b2"));
    check_rewind();
    check_start_times();
    if (!runner_.shuffled.empty()) check_order(all);

    native("rm " + for_file(runner_.file_name, "a") + " && " + runner_.build);
    CHECK(draws(runner_.suite) == Draws(all.find("b1"), all.end()));
  }

 private:
  using Draws = std::map<std::string, Lines>;

  std::vector<Lines> rows(const std::string& command, const std::string& options = "") const {
    INFO(command);
    native("rm -f draws; " + run("--strict " + options) + "sh -c '" + command + "' >&2");
    std::vector<Lines> result;
    for (std::string line : lines_of(native("cat draws"))) {
      std::ranges::replace(line, ' ', '\n');
      result.push_back(lines_of(line));
    }
    return result;
  }

  Draws draws(const std::string& command, const std::string& options = "") const {
    Draws result;
    for (const Lines& row : rows(command, options)) {
      result[row[0]].assign(row.begin() + 1, row.end() - 1);
    }
    return result;
  }

  std::string order(const std::string& command, int seed) const {
    std::string names;
    for (const Lines& row : rows(command, format_text("--seed {}", seed))) names += row[0];
    return names;
  }

  static void check_distinct(const Draws& all) {
    REQUIRE(all.size() == 9);
    Lines values;
    for (const auto& [name, drawn] : all) values.insert(values.end(), drawn.begin(), drawn.end());
    CHECK(all_differ(values));
  }

  // Each test sleeps for 10 ms after it has read the clock.
  void check_rewind() const {
    const auto files_at_epoch = [&](const std::string& options) {
      return std::ranges::count(rows(runner_.suite, options), std::string(epoch) + "00",
                                [](const Lines& row) { return row.back().substr(0, 12); });
    };
    CHECK(files_at_epoch("--rewind") == 3);
    CHECK(files_at_epoch("") <= 3);
  }

  // These are stored formats too. In format 1 only sleeps separate the tests of a file.
  void check_start_times() const {
    const auto get_gap = [&](const std::string& options) {
      std::map<std::string, int64_t> milliseconds;
      for (const Lines& row : rows(runner_.suite, options)) {
        milliseconds[row[0]] = std::stoll(row.back().substr(0, 13));
      }
      const auto [first, last] =
          std::minmax({milliseconds["b1"], milliseconds["b2"], milliseconds["b3"]});
      return last - first;
    };
    CHECK(get_gap("") == 20 + 2 * runner_.scopes_per_test);
    CHECK(get_gap("--rewind --seed-format 1") == 20);
  }

  void check_order(const Draws& all) const {
    CHECK(draws(runner_.shuffled) == all);
    const std::string first = order(runner_.shuffled, 1);
    CHECK(order(runner_.shuffled, 1) == first);
    CHECK(order(runner_.shuffled, 2) != first);
    const std::string own = runner_.shuffled + " " + runner_.own_seed;
    CHECK(order(own, 1) == order(own, 2));
  }

  Runner runner_;
};

constexpr const char* node_tests = R"(
for (const n of [1, 2, 3]) test(`t${n}`, async () => {
  const drawn = [Math.random(), crypto.randomUUID(), crypto.randomInt(2 ** 40), Date.now()];
  fs.appendFileSync('draws', `FILE${n} ${drawn.join(' ')}\n`);
  await new Promise((done) => setTimeout(done, 10));
});
)";

const std::string requires_modules = "const fs = require('fs'), crypto = require('crypto');";

constexpr const char* ruby_helper = R"(
require "securerandom"
def draw(name)
  drawn = [rand, (1..99).to_a.shuffle.join, Random.new.rand, SecureRandom.uuid, Time.now.strftime("%s%L")]
  File.write("draws", "#{name} #{drawn.join(" ")}\n", mode: "a")
  sleep 0.01
end unless respond_to?(:draw, true)
)";

constexpr const char* cpp_helper = R"(
#include <sys/time.h>
#include <unistd.h>
#include <fstream>
#include <random>
static void draw(const char* name) {
  timeval now;
  gettimeofday(&now, nullptr);
  std::ofstream("draws", std::ios::app) << name << ' ' << rand() << ' ' << std::random_device()()
      << ' ' << now.tv_sec * 1000 + now.tv_usec / 1000 << '\n';
  usleep(10000);
}
)";

constexpr const char* compile = "c++ -I" BUILD_FOLDER "/include -o suite test/*.cpp ";

}  // namespace

TEST_CASE("pytest") {
  Suite({.file_name = "test/test_FILE.py",
         .source = R"(
import random, time, uuid, numpy, pytest
AT_IMPORT = random.random()
@pytest.fixture(scope="module")
def shared(): return uuid.uuid4()
@pytest.mark.parametrize("n", [1, 2, 3])
def test_draws(n, shared):
    drawn = random.random(), AT_IMPORT + n, numpy.random.rand(), uuid.uuid4(), time.time_ns()
    with open("draws", "a") as out: out.write(" ".join(map(str, (f"FILE{n}", *drawn))) + "\n")
    time.sleep(0.01)
)",
         .suite = "pytest test",
         .parallel = "python3 -m pytest -n 4 test",
         .alone = "pytest test/test_b.py::test_draws[2]",
         .golden = "0.19004760066144544 b9c11515-c7ba-4b62-a01a-c829015ee819"})
      .check_everything();
}

TEST_CASE("Jest") {
  Suite({.file_name = "test/FILE.test.js",
         .source = requires_modules + node_tests,
         .suite = "node_modules/.bin/jest --no-cache -i",
         .parallel = "node_modules/.bin/jest --no-cache -w 3",
         .alone = "node_modules/.bin/jest --no-cache test/b.test -t t2",
         .golden = "0.5554988272500629 26947924648",
         .shuffled = "node_modules/.bin/jest --no-cache -i --randomize",
         .own_seed = "--seed 5"})
      .check_everything();
}

TEST_CASE("Vitest") {
  Suite({.file_name = "test/FILE.test.mjs",
         .source = std::string("import {test} from 'vitest'; import fs from 'fs'; "
                               "import crypto from 'crypto';") +
                   node_tests,
         .suite = "node_modules/.bin/vitest run --no-cache --maxWorkers 1",
         .parallel = "node_modules/.bin/vitest run --no-cache --maxWorkers 3 --pool threads",
         .alone = "node_modules/.bin/vitest run --no-cache b.test -t t2",
         .golden = "0.034000931739067375 371852115269",
         .shuffled = "node_modules/.bin/vitest run --no-cache --maxWorkers 1 --sequence.shuffle",
         .own_seed = "--sequence.seed 5",
         .scopes_per_test = 2})
      .check_everything();
}

TEST_CASE("node --test") {
  Suite({.file_name = "test/FILE.test.js",
         .source = "const {test} = require('node:test');" + requires_modules + node_tests,
         .suite = "for file in test/*; do node --test $file; done",
         .parallel = "node --test",
         .alone = "node --test-name-pattern t2 test/b.test.js",
         .golden = "0.5554988272500629 26947924648"})
      .check_everything();
}

TEST_CASE("Minitest") {
  const std::string suite = R"(ruby -e "Dir[%q(./test/*)].each { |file| require file }" --)";
  Suite({.file_name = "test/FILE_test.rb",
         .source = std::string(ruby_helper) + R"(
require "minitest/autorun"
class Test_FILE < Minitest::Test
  parallelize_me! if ENV["MT_CPU"]
  (1..3).each { |n| define_method("test_#{n}") { draw("FILE#{n}") } }
end
)",
         .suite = suite,
         .parallel = "MT_CPU=4 " + suite,
         .alone = "ruby test/b_test.rb -n test_2",
         .golden = "0.5544836484889243 47484f68-9093-4e51-a7ee-c13d1fdfd73f",
         .shuffled = suite,
         .own_seed = "--seed 5"})
      .check_everything();
}

TEST_CASE("RSpec") {
  Suite({.file_name = "test/FILE_spec.rb",
         .source = std::string(ruby_helper) + R"(
RSpec.configure { |config| Kernel.srand config.seed } if ENV["AS_GENERATED"]
RSpec.describe("FILE") { (1..3).each { |n| it("t#{n}") { draw("FILE#{n}") } } }
)",
         .suite = "rspec test",
         .parallel = "for file in test/*; do AS_GENERATED=1 rspec $file & done; wait",
         .alone = "rspec test/b_spec.rb -e t2",
         .golden = "0.4255423504503517 2e06e1c2-52c6-45dc-b636-0e1084cd0026",
         .shuffled = "rspec test --order rand",
         .own_seed = "--seed 5"})
      .check_everything();
}

TEST_CASE("GoogleTest") {
  Suite({.file_name = "test/FILE.cpp",
         .source = std::string(cpp_helper) + R"(
#include <seedpin/gtest.h>
TEST(FILE, t1) { draw("FILE1"); }
TEST(FILE, t2) { draw("FILE2"); srand(42); }
TEST(FILE, t3) { draw("FILE3"); }
)",
         .suite = "./suite",
         .parallel =
             "for i in 0 1; do GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$i ./suite & done; wait",
         .alone = "./suite --gtest_filter=b.t2",
         .golden = "1290501686 3243610659",
         .shuffled = "./suite --gtest_shuffle",
         .own_seed = "--gtest_random_seed=5",
         .build = std::string(compile) + "-lgtest_main -lgtest"})
      .check_everything();
}

TEST_CASE("doctest") {
  Suite({.file_name = "test/FILE.cpp",
         .source = std::string(cpp_helper) + R"(
#if 'FILE' == 'c'
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#endif
#include <doctest/doctest.h>
#include <seedpin/doctest.h>
TEST_CASE("FILE1") { draw("FILE1"); }
TEST_CASE("FILE2") { draw("FILE2"); }
TEST_CASE("FILE3") { draw("FILE3"); }
)",
         .suite = "./suite",
         .parallel = "./suite --last=4 & ./suite --first=5; wait",
         .alone = "./suite -tc=b2",
         .golden = "1995100138 2769953436",
         .shuffled = "./suite --order-by=rand",
         .own_seed = "--rand-seed=5",
         .build = compile})
      .check_everything();
}

TEST_CASE_FIXTURE(Project, "ctest's random schedule follows the seed") {
  native("for n in 1 2 3 4 5 6 7 8; do echo \"add_test(t$n true)\"; done >CTestTestfile.cmake");
  check_replays("ctest --schedule-random | grep -o 'Start.*'");
}

TEST_CASE_FIXTURE(Project, "a seed that a suite chooses stays in force under a plug-in") {
  write("test_own.py", R"(
import pytest, random
random.seed(42)
def test_one(): print("drew", random.random())
def test_two(): print("drew", random.random())
class TestSeededByFixture:
    @pytest.fixture(scope="class", autouse=True)
    def seeded(self): random.seed(7)
    def test_three(self): print("drew", random.random())
    def test_four(self): print("drew", random.random())
)");
  write("test_generator.py", R"(
import numpy, pytest
@pytest.fixture(scope="module", autouse=True)
def own(): numpy.random.set_bit_generator(numpy.random.PCG64(1))
def test_one(): print("drew", numpy.random.rand())
def test_two(): print("drew", numpy.random.rand())
)");
  write("own_test.rb", R"(
require "minitest/autorun"
class Own < Minitest::Test
  def test_one() = puts("drew #{rand}")
end
)");
  for (const std::string suite :
       {"pytest -s test_own.py test_generator.py", "ruby own_test.rb --seed 42"}) {
    const std::string command = suite + " | grep -o 'drew.*'";
    CHECK(pinned(command) == native(command));
  }
}

TEST_CASE_FIXTURE(Project, "a fixture's own seed ends with its scope") {
  write("test_a.py", R"(
import pytest, random
@pytest.fixture(scope="session")
def wide(): pass
@pytest.fixture(scope="module")
def seeded(request): request.getfixturevalue("wide"); random.seed(7)
def test_seeded(seeded): pass
)");
  write("test_b.py", "import random\ndef test_later(): print('drew', random.random())\n");
  check_replays("pytest -s | grep -o 'drew.*'");
}

TEST_CASE_FIXTURE(Project, "Hypothesis and NumPy give a test the same data whatever ran before") {
  write("test_data.py", R"(
import numpy
from hypothesis import given, settings, strategies
settings.register_profile("forgetful", database=None, deadline=None, max_examples=10)
settings.load_profile("forgetful")
@given(strategies.binary())
def test_first(data): pass
def test_own_seed(): numpy.random.seed(1)
def test_own_generator(): numpy.random.set_bit_generator(numpy.random.PCG64(1))
def test_half_a_pair(): numpy.random.randn()
def test_last_array(): print("drew", numpy.random.randn())
@given(strategies.integers())
def test_last_examples(number): print("drew", number)
)");
  CHECK(check_replays("pytest -s | grep -o 'drew.*'") ==
        pinned("pytest -s -k last | grep -o 'drew.*'"));
}

TEST_CASE_FIXTURE(Project, "without plug-ins the tests share their process's stream") {
  write("test_shared.py",
        "import os\ndef test_a(): os.urandom(8)\n"
        "def test_b(): print('drew', os.urandom(8).hex())\n");
  const auto draw = [&](const std::string& selection, const std::string& options) {
    return pinned("pytest -s " + selection + " | grep -o 'drew.*'", options);
  };
  CHECK(draw("-k test_b", "") == draw("", ""));
  CHECK(draw("-k test_b", "--no-plugins") != draw("", "--no-plugins"));
}
