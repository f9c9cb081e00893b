// The commands that run trials report nothing that seedpin itself caused.
#include <nlohmann/json.hpp>

#include "end_to_end/project.h"

TEST_CASE_FIXTURE(Project, "trials do not collide on the ids that they leave behind") {
  // The number of clock readings depends on the seed.
  write("test",
        "#!/bin/bash\nfor ((i = RANDOM % 9; i >= 0; i--)); do : $EPOCHREALTIME; done\n"
        "mkdir id-$SRANDOM$SRANDOM\n");
  native("seedpin hunt --seed 5 --runs 30 -j2 -- ./test");
  native(
      "for shard in 1 2; do seedpin hunt --seed 6 --runs 8 --shard $shard/2 -- ./test || exit; "
      "done");

  const Outcome repeated = shell("seedpin hunt --seed 5 -- ./test");
  CHECK(repeated.status == 125);
  CHECK(mentions(repeated.err, "Hunt with another --seed"));
  CHECK(mentions(shell("seedpin hunt --vary date -- ./test").err, "Add seed to --vary"));
}

TEST_CASE_FIXTURE(Project,
                  "a command that keeps timestamps between runs is hunted at the real time") {
  write("test",
        "#!/bin/sh\nnow=$(date +%s%3N); echo $now >>times\n"
        "[ $(sort -n times | tail -n 1) = $now ] && [ $(grep -c $now times) = 1 ]\n");
  // The second hunt fails from its first run.
  for (int hunt_count = 0; hunt_count < 2; ++hunt_count) {
    const Outcome outcome = shell("seedpin hunt --runs 20 -- sh -c 'sleep 0.01; ./test'");
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK(mentions(outcome.err, "remaining runs start at the real time"));
  }
}

TEST_CASE_FIXTURE(Project, "a failure that needs a parallel trial is not a finding") {
  // The two trials after the baselines wait for each other. A repeated seed fails too.
  write("test",
        "#!/bin/sh\necho >>runs\nmkdir id-$TEST_SEED && mkdir lock || { touch collided; exit 1; }\n"
        "[ $(wc -l <runs) -le 2 ] || until [ -e collided ]; do sleep 0.01; done\nrmdir lock\n");
  const Outcome outcome = shell("seedpin hunt --runs 10 -j2 --json -- ./test");
  CHECK(outcome.status == 0);
  CHECK(nlohmann::json::parse(outcome.out)["passed"] == 10);
  CHECK(mentions(outcome.err, "the rest run one at a time"));
}

TEST_CASE_FIXTURE(Project, "saved lines with the same seed do not run at the same time") {
  write("seedpin-seeds.txt", "TEST_SEED=1 TEST_EPOCH=5\nTEST_SEED=1 TEST_EPOCH=6\n");
  CHECK(mentions(
      native(
          "seedpin regress -j2 -- sh -c 'mkdir $TEST_SEED && sleep 0.1 && rmdir $TEST_SEED' 2>&1"),
      "2 of 2 saved seeds passed"));
}

TEST_CASE_FIXTURE(Project, "a failure that needs tracing is not a finding") {
  write("test", "#!/bin/sh\n! grep -q unwind /proc/$$/maps\n");
  CHECK(shell("seedpin trace -- ./test").status == 1);
  native("seedpin hunt --runs 5 -- ./test");
}

TEST_CASE_FIXTURE(Project, "a failure of seedpin's own helper is an error") {
  write("kill_server",
        "#!/bin/sh\nkill -KILL $(grep -sl \"(seedpin-http) . $(cat hunter) \" /proc/[0-9]*/stat | "
        "cut -d/ -f3)\n");
  for (const char* arguments :
       {"hunt --json -- sh -c 'kill -KILL $PPID'", "sample --json -- sh -c 'kill $PPID; sleep 9'",
        "hunt --json --fixtures . -- ./kill_server"}) {
    const Outcome outcome = shell(format_text("echo $$ >hunter; exec seedpin {}", arguments));
    INFO(outcome.err);
    CHECK(outcome.status == 125);
    const auto report = nlohmann::json::parse(outcome.out);
    CHECK(report["verdict"] == "error");
    CHECK(report["findings"].empty());
  }
}

TEST_CASE_FIXTURE(Project, "explain blames no setting for results that follow the run's number") {
  // Each fails in the first three runs, and passes in at least the next two.
  for (const char* condition : {"$((n % 6)) -ge 3", "$n -ge 3"}) {
    write("test", format_text("#!/bin/sh\nn=$(wc -l <runs); echo >>runs; [ {} ]\n", condition));
    const Outcome outcome = shell(": >runs; seedpin explain --seed 1 -- ./test");
    INFO(outcome.err);
    CHECK(mentions(outcome.err, "the cause is none of the seed, the date and the zone"));
  }
}

TEST_CASE_FIXTURE(Project, "check compares all of the output, apart from a runner's noise") {
  native("seedpin check --runs 2 -- sh -c 'echo \"(node:$$) in $(mktemp -u).$$/file\"'");
  for (const char* script : {"echo runtime: node, score 0.$$", "echo expires in 9$$ s",
                             "yes 0123456789abcdef | head -c 9000000; echo $$; "
                             "yes 0123456789abcdef | head -c 20000000"}) {
    CHECK(mentions(shell(format_text("seedpin check --runs 2 -- sh -c '{}'", script)).err,
                   "the output first differs"));
  }
}

TEST_CASE_FIXTURE(Project, "a saved seed names the failing test, and the excerpt its assertion") {
  write("test_a.py",
        "import os\ndef test_low():\n    print('error: only a log')\n"
        "    assert int(os.environ['TEST_SEED']) % 2, 'the seed is even'\n");
  const Outcome outcome =
      shell("seedpin hunt --seed 20240101000000001 --vary seed --save -- pytest");
  CHECK(mentions(outcome.err, "| E       AssertionError: the seed is even"));
  CHECK(mentions(native("cat seedpin-seeds.txt"), "# FAILED test_a.py::test_low"));
}

TEST_CASE_FIXTURE(Project, "a zone that this machine lacks is refused") {
  write("seedpin-seeds.txt", "TEST_SEED=1 TZ=America/New_York\nTEST_SEED=2 TZ=EST5EDT\n");
  native("seedpin regress -- true");
  const Outcome outcome = shell("TZDIR=$PWD seedpin regress --junit a.xml -- true");
  CHECK(outcome.status == 125);
  CHECK(mentions(outcome.err, "line 1: TZ 'America/New_York' is not a time zone"));
  CHECK(mentions(outcome.err, "1 of 1 saved seed passed"));
  CHECK(mentions(native("cat a.xml"), "<error message=\"line 1: "));
  CHECK(shell("TZ=Europe/Berlim seedpin hunt -- true").status == 125);
}

TEST_CASE_FIXTURE(Project, "a line that is added to a list of format 1 changes no other line") {
  const std::string print_times = "sh -c '(date +%N; date +%N) | xargs >>times'";
  const auto get_times = [&](const std::string& command) {
    return lines_of(native("rm -f times; " + command + print_times + "; cat times"));
  };
  const Lines format_1 = get_times(run("--seed-format 1"));
  REQUIRE(format_1 != get_times(run()));
  for (const char* header : {"", "# seedpin seeds, format 1\n"}) {
    write("seedpin-seeds.txt", format_text("{}TEST_SEED=1 TEST_EPOCH={}\n", header, epoch));
    const Outcome found = shell("seedpin hunt --save -- sh -c '[ $((TEST_SEED % 3)) != 0 ]'");
    const std::string line = replay_lines(found).at(0);
    const Lines expected{format_1.at(0), get_times(line.substr(0, line.find("sh -c"))).at(0)};
    CHECK(get_times("seedpin regress -- ") == expected);
    CHECK(get_times("SEEDPIN_FORMAT=2 seedpin regress -- ") == expected);
  }
  write("seedpin-seeds.txt",
        format_text("# seedpin seeds, format 2\nTEST_SEED=1 TEST_EPOCH={}\n", epoch));
  CHECK(get_times("SEEDPIN_FORMAT=1 seedpin regress -- ") == get_times(run()));
}

TEST_CASE_FIXTURE(Project, "sample starts each run at the real time, unless it is given an epoch") {
  const std::string command = " --runs 3 -- sh -c 'date +%s%3N >>times; sleep 0.02'; cat times";
  CHECK(all_differ(lines_of(native("seedpin sample" + command))));
  CHECK(native("rm times; seedpin sample --epoch 1710000000" + command + " | uniq | wc -l") == "1");
}
