// A test runner's own timers and durations stay apart from the clock that its tests see.

#include "end_to_end/project.h"

TEST_CASE_FIXTURE(Project, "the timers of Jest and Vitest do not move the clock, and a test's do") {
  native("ln -s " BUILD_FOLDER "/node-packages/node_modules . && echo {} >package.json");
  write("timers.test.js", R"(
test('first', () => {});
test('second', async () => {
  const start = Date.now();
  for (const end = performance.now() + 1200; performance.now() < end; ) await new Promise(setImmediate);
  await new Promise((done) => setTimeout(done, 37));
  require('fs').writeFileSync('took', String(Date.now() - start));
}, 600000);
)");
  for (const std::string runner : {"jest --no-cache -i", "vitest run --no-cache --globals"}) {
    CHECK(pinned("node_modules/.bin/" + runner + " >&2 && cat took && rm took") == "37");
  }
}

// A runner that read the pinned clock would report that these took no time.
TEST_CASE_FIXTURE(Project, "runners report real durations, and their tests' timestamps replay") {
  native("ln -s " BUILD_FOLDER "/node-packages/node_modules . && echo {} >package.json");
  for (const std::string name : {"a", "bb"}) {
    write(name + ".test.js", "test('" + name + R"(', () => {
  for (const end = performance.now() + 150; performance.now() < end; );
  require('fs').appendFileSync('stamps', `${Date.now()}\n`);
});)");
  }
  write(
      "test_a.py",
      "import time\ndef test_a():\n    end = time.monotonic() + 0.15\n"
      "    while time.monotonic() < end: pass\n    print(time.time(), file=open('stamps', 'a'))\n");
  write("a_spec.rb", R"(RSpec.describe("a") { it("b") {
  system("python3 -c 'import test_a; test_a.test_a()'") } })");
  for (const std::string command :
       {"node_modules/.bin/jest -i --json | grep -o '\"duration\":[0-9]*' | head -1 | cut -d: -f2",
        "node_modules/.bin/vitest run --globals --maxWorkers 1 --reporter junit --outputFile "
        "report >&2; "
        "grep -o ' time=\"[0-9.]*' report | head -1 | cut -c8-",
        "pytest -q --junitxml report >&2; grep -o ' time=\"[0-9.]*' report | head -1 | cut -c8-",
        "rspec a_spec.rb -f json | grep -o '\"duration\":[0-9.]*' | cut -d: -f2"}) {
    INFO(command);
    CHECK(std::stod(pinned(command)) > 0.1);
    const std::string first = native("cat stamps; rm stamps");
    pinned(command);
    CHECK(native("cat stamps; rm stamps") == first);
  }
}
