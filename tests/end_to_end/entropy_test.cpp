#include "end_to_end/project.h"

TEST_CASE_FIXTURE(Project, "every C and C++ source replays") {
  const Lines sources = lines_of(native("sources"));
  REQUIRE(sources.size() > 25);
  for (const std::string& source : sources) check_replays("sources " + source);
}

TEST_CASE_FIXTURE(Project,
                  "a profiled build is pinned, and a project's own uuid_generate is its own") {
  write("own.c", "long uuid_generate(long a, long b) { return a + b; }\n");
  write("main.c",
        "#include <stdio.h>\n#include <openssl/rand.h>\nlong uuid_generate(long, long);\n"
        "int main(void) { long n; RAND_bytes((void*)&n, sizeof n); printf(\"%ld %ld\", "
        "uuid_generate(1, 2), n); }\n");
  native("cc -shared -o libown.so own.c && cc -pg main.c ./libown.so -lcrypto");
  CHECK(check_replays("./a.out").starts_with("3 "));
}

TEST_CASE_FIXTURE(Project, "command-line tools replay") {
  for (const char* command :
       {"od -An -N16 -tx1 </dev/urandom", "cat /proc/sys/kernel/random/uuid", "shuf -i 1-20",
        "mktemp -u", "openssl rand -hex 16", "bash -c 'echo $RANDOM $SRANDOM $(echo $RANDOM)'",
        "perl -e 'my %h = map { $_ => rand } a..p; print %h'",
        "shuffled --gtest_shuffle | grep ^ran"}) {
    check_replays(command);
  }
}

TEST_CASE_FIXTURE(Project, "Python and Node replay") {
  check_replays(
      "python3 -c 'import random, uuid; print(random.random(), uuid.uuid4(), hash(\"a\"))'");
  check_replays("python3 -c 'import ssl; print(ssl.RAND_bytes(16).hex())'");
  check_replays("node -p 'Math.random()'");
  check_replays("node -p 'crypto.randomUUID()'");
}

TEST_CASE_FIXTURE(Project, "Math.random does not depend on what Node has loaded, or on the clock") {
  write("test.js", R"(
const vm = require('vm');
if (process.argv[2]) require('http');
const inContext = () => vm.runInContext('Math.random()', vm.createContext());
console.log([Math.random(), inContext(), inContext()].join('\n'));
)");
  const std::string values = check_replays("node test.js");
  CHECK(all_differ(lines_of(values)));
  CHECK(pinned("node test.js --verbose", "--clock flow") == values);
}

TEST_CASE_FIXTURE(Project, "results, errors and a program's own seeds are libc's") {
  for (const std::string& probe : lines_of(native("contracts"))) {
    INFO(probe);
    const std::string expected = native("contracts " + probe);
    CHECK(pinned("contracts " + probe) == expected);
    CHECK(preloaded("contracts " + probe) == expected);
  }
  for (const char* command :
       {"bash -c 'RANDOM=42; echo $RANDOM'", "node --random-seed=42 -p 'Math.random()'",
        "GTEST_RANDOM_SEED=5 shuffled --gtest_shuffle | grep ^ran"}) {
    CHECK(pinned(command) == native(command));
  }
}

TEST_CASE_FIXTURE(Project, "the library pins only what it is given") {
  const auto with = [&](const std::string& variables, const std::string& command) {
    return native(variables + " LD_PRELOAD=\"$LIBRARY\" " + command);
  };
  CHECK(with("TEST_SEED= TEST_EPOCH=", "sources rand") == native("sources rand"));
  CHECK(with("TEST_EPOCH=86400", "date +%s") == "86400");
  CHECK(with("TEST_EPOCH=86400", "sources getrandom") !=
        with("TEST_EPOCH=86400", "sources getrandom"));
  CHECK(with("TEST_SEED=' 0x01\r'", "sources srand_time_pid") == pinned("sources srand_time_pid"));
  CHECK(with("TEST_SEED=1", "date +%s") > epoch);
}

TEST_CASE_FIXTURE(Project, "the library alone refuses bad settings") {
  for (const std::string variable :
       {"TEST_SEED=12abc", "TEST_EPOCH=1710000000000", "TEST_SEED=1 SEEDPIN_CLOCK=fast",
        "TEST_SEED=1 SEEDPIN_ROOT=nowhere"}) {
    const Outcome outcome = shell(variable + " LD_PRELOAD=\"$LIBRARY\" /bin/echo ran");
    CHECK((outcome.status == 125 && outcome.out.empty()));
    CHECK(mentions(outcome.err, variable.substr(variable.rfind('=') + 1)));
  }
}

TEST_CASE_FIXTURE(Project, "seedpin.h works with the library and without it") {
  CHECK(pinned("controls") == "3\n1\n1\n1\n1\n" + pinned("SEEDPIN_SCOPE=login sources rand"));
  CHECK(native("controls") == "0\n0\n0\n1\n0\n" + native("sources rand"));
}
