
#include <nlohmann/json.hpp>
#include <set>

#include "end_to_end/project.h"

namespace {

using Json = nlohmann::json;

const std::string gallery = SOURCE_FOLDER "/tests/gallery/flakes";
const Lines flakes{"reserved_word",   "midnight", "leap_day",
                   "daylight_saving", "order",    "year_2038"};
const std::string hunt = "seedpin hunt --seed 20260104000000001 ";

std::string get_hunt_for(const std::string& flake) {
  return flake == "year_2038" ? hunt + "--future " : hunt;
}

std::string explaining(std::string line) {
  return line.replace(line.find("seedpin run"), 11, "seedpin explain");
}

}  // namespace

TEST_CASE_FIXTURE(Project, "a hunt finds each flake of the gallery, in each language") {
  for (const std::string& suite :
       Lines{"flakes ", "python3 -B " + gallery + ".py -k ", "node " + gallery + ".cjs "}) {
    for (const std::string& flake : flakes) {
      INFO(suite, flake);
      const Outcome outcome = shell(get_hunt_for(flake) + "-j2 -- " + suite + flake);
      CHECK(outcome.status == 1);
      CHECK(mentions(outcome.err, "It failed again on replay"));
      CHECK(shell(replay_lines(outcome).at(0)).status == 1);
    }
    CHECK(mentions(native(hunt + "-j2 --runs 50 -- " + suite + "sound 2>&1"),
                   "no failure in 50 runs"));
  }
}

TEST_CASE_FIXTURE(Project, "explain names the line behind each flake within 100 runs") {
  for (const std::string& flake : flakes) {
    const std::string line =
        native(format_text("grep -n 'culprit: {}' {}.c | cut -d: -f1", flake, gallery));
    const Outcome outcome =
        shell(explaining(replay_lines(shell(get_hunt_for(flake) + "-- flakes " + flake)).at(0)));
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK(mentions(outcome.err, flake + " at "));
    CHECK(mentions(outcome.err, format_text("/tests/gallery/flakes.c:{}\n", line)));
    CHECK(mentions(outcome.err,
                   flake == "order" || flake == "reserved_word" ? "is the seed\n" : "is the date"));
    CHECK(mentions(outcome.err, "evidence: in random order, 8 of 8 runs failed unchanged"));
    CHECK(std::stoi(outcome.err.substr(outcome.err.rfind("that took ") + 10)) <= 100);
  }
}

TEST_CASE_FIXTURE(Project, "explain names the test's scope in an interpreter") {
  native("cp " + gallery + ".py test_flakes.py");
  const Outcome found = shell(hunt + "-j2 --vary seed -- pytest -k 'order or sound'");
  CHECK(mentions(shell(explaining(replay_lines(found).at(0))).err,
                 "scope 'test_flakes.py::Flakes::test_order'"));
}

TEST_CASE_FIXTURE(Project, "explain tells the other causes apart") {
  const auto cause_of = [&](const std::string& variables, const std::string& script) {
    return shell(variables + " seedpin explain --seed 5 --epoch 1710000000 -- sh -c '" + script +
                 "'")
        .err;
  };
  CHECK(mentions(cause_of("TZ=Asia/Kathmandu", "[ $(date +%z) = +0000 ]"),
                 "the cause is the zone\n"));
  CHECK(mentions(cause_of("", "[ $TEST_SEED != 5 ]"), "uses TEST_SEED itself"));
  CHECK(mentions(cause_of("", "rm flag || ! touch flag"), "scheduling or I/O"));
  CHECK(mentions(shell(explaining(replay_lines(shell(run("--strict") + "false")).at(0))).err,
                 "it is broken"));
  CHECK(mentions(cause_of("", "false"), "it is broken"));
  CHECK(mentions(cause_of("", "true"), "it passed 3 times"));
  CHECK(mentions(cause_of("",
                          "python3 -c \"from time import *; t = time(); sum(range(999999)); assert "
                          "time() - t > 1e-4\""),
                 "the pinned clock itself"));
}

TEST_CASE_FIXTURE(Project, "a command that always fails is broken, and is not saved") {
  const Outcome outcome = shell(hunt + "--save -- false");
  CHECK(outcome.status == 2);
  CHECK(mentions(outcome.err, "broken, not flaky"));
  CHECK(shell("test -e seedpin-seeds.txt").status == 1);
  CHECK(shell(hunt + "--runs 3 -- false").status == 2);
  CHECK(shell(hunt + "--vary seed -j2 --for 100ms -- sh -c 'sleep 0.1; false'").status == 2);
  CHECK(shell(hunt + "--runs 1 -- false").status == 2);
  CHECK(shell(hunt + "-- no-such-command").status == 127);
}

TEST_CASE_FIXTURE(Project, "a hang is a finding, and its whole tree is ended") {
  write(
      "hangs",
      "#!/bin/sh\n[ \"$(date +%m%d)\" = 0229 ] || exit 0\necho stuck\n"
      "setsid sh -c 'echo $$ >>pids; exec sleep 500' &\ntrap 'echo >>cleanups' TERM; sleep 500\n");
  const Outcome outcome = shell(hunt + "--timeout 1s -- ./hangs");
  CHECK(outcome.status == 1);
  CHECK(mentions(outcome.err, "hung"));
  CHECK(native("head -n 1 .seedpin/*/run-*.log; wc -l <cleanups") == "stuck\n2");
  CHECK(native("wc -l <pids; for pid in $(cat pids); do ! test -e /proc/$pid; done") == "2");
}

TEST_CASE_FIXTURE(Project, "Ctrl-C keeps what was found") {
  write("test",
        "#!/bin/sh\necho >>runs\n[ $(wc -l <runs) != 60 ] || { kill -INT $(cat hunter); sleep 500; "
        "}\n"
        "exec flakes leap_day\n");
  const Outcome outcome =
      shell("echo $$ >hunter; exec " + hunt + "--keep-going --save --json -- ./test");
  CHECK(outcome.status == 1);
  CHECK(Json::parse(outcome.out)["runs"] == 58);  // One more was a control run.
  CHECK(replay_lines(outcome).size() == 1);
  CHECK(shell("seedpin regress -- flakes leap_day").status == 1);
}

TEST_CASE_FIXTURE(Project, "a series that was cut short has neither passed nor failed") {
  write("seedpin-seeds.txt", "TEST_SEED=1\nTEST_SEED=2\n");
  for (const std::string command : {"regress", "sample", "hunt"}) {
    const Outcome outcome = shell("echo $$ >own; exec seedpin " + command +
                                  " --json -- sh -c 'kill $(cat own); sleep 500'");
    CHECK(outcome.status == 143);
    CHECK(Json::parse(outcome.out)["verdict"] == "interrupted");
  }
}

TEST_CASE_FIXTURE(Project, "like failures are grouped, and reports keep text as text") {
  const Outcome outcome = shell(hunt +
                                "--future --keep-going --json out.json --junit out.xml -- sh -c "
                                R"('printf "error <&\\001\\377]]>\\n"; flakes')");
  const Json report = Json::parse(native("cat out.json"));
  CHECK(report["runs"] == 200);
  CHECK(report["findings"].size() == flakes.size());
  CHECK(replay_lines(outcome).size() == flakes.size());
  CHECK(native("ls .seedpin/* | wc -l") == std::to_string(200 - report["passed"].get<int>()));
  CHECK(native("python3 -c 'import xml.etree.ElementTree as e; "
               "print(len(e.parse(\"out.xml\").findall(\".//failure\")))'") == "6");
  CHECK(native("git init -q . && git status --porcelain | grep -c seedpin || true") == "0");
}

TEST_CASE_FIXTURE(Project, "a hunt repeats from its seed, and its shards split it") {
  write("test", "#!/bin/sh\necho $TEST_SEED $TEST_EPOCH $TZ >>trials\ndate; date\n");
  const auto trials_of = [&](const std::string& options) {
    const Lines lines =
        lines_of(native("rm -f trials; " + hunt + options + " -- ./test; cat trials"));
    return std::multiset(lines.begin(), lines.end());
  };
  const std::multiset<std::string> whole = trials_of("--runs 60");
  CHECK(all_differ({whole.begin(), whole.end()}));
  CHECK(trials_of("--runs 60 -j4") == whole);
  std::multiset<std::string> shares;
  for (const char* shard : {"1/3", "2/3", "' 3 / 3'"}) {
    shares.merge(trials_of(std::string("--runs 60 --shard ") + shard));
  }
  CHECK(shares.size() == 60 + 4);  // Each also makes the others' baselines, with seeds of its own.
  CHECK(all_differ({shares.begin(), shares.end()}));
  CHECK(std::ranges::includes(shares, whole));

  trials_of("--runs 30 --vary Seed");
  CHECK(native("cut -d' ' -f2,3 trials | sort -u") == "1767355200 UTC");
  trials_of("--runs 30 --vary zone");
  CHECK(native("cut -d' ' -f1,2 trials | sort -u | wc -l") == "1");
}

TEST_CASE_FIXTURE(Project, "saved seeds are kept once, and no line is lost") {
  const std::string list = "\xEF\xBB\xBF# mine\r\n\r\ntest_seed = 7\tTZ=UTC\r\nTEST_SEED=oops";
  write("seedpin-seeds.txt", list);
  native("mkdir deep; cd deep; for flake in leap_day year_2038 leap_day year_2038; do " + hunt +
         "--future --save -- flakes $flake & done; wait");
  CHECK(native("cat seedpin-seeds.txt").starts_with(list + "\r\n"));
  const Outcome outcome = shell("seedpin regress -- flakes leap_day");
  CHECK(outcome.status == 1);
  CHECK(mentions(outcome.err, "line 4: TEST_SEED 'oops'"));
  CHECK(mentions(outcome.err, "2 of 3 saved seeds passed"));
  CHECK(shell("seedpin regress -- flakes sound").status == 125);
  CHECK(shell("sed -i /oops/d seedpin-seeds.txt; seedpin regress -- flakes sound").status == 0);
}

TEST_CASE_FIXTURE(Project, "sample counts passes, and gives each failing seed") {
  const std::string command =
      " --seed 1 --runs 20 --json -- sh -c 'echo $TEST_SEED >>seeds; [ $((TEST_SEED % 4)) != 0 ]'";
  const Outcome outcome = shell("seedpin sample --min-pass 15" + command);
  CHECK(outcome.status == 0);
  CHECK(Json::parse(outcome.out)["passed"] == 15);
  CHECK(mentions(outcome.err, "75%, or 53% to 89%"));
  CHECK(replay_lines(outcome).size() == 5);
  CHECK(native("sort -u seeds | wc -l; wc -l <seeds") == "20\n20");
  CHECK(shell("seedpin sample --min-pass 16" + command).status == 1);
}

TEST_CASE_FIXTURE(Project, "check finds the first difference, but not in durations") {
  native("cp " + gallery + ".py test_flakes.py");
  native("seedpin check --runs 3 -- pytest -k sound --durations 1 -vv");
  native("seedpin check -- bash -c 'time flakes sound'");
  const auto difference_in = [&](const std::string& arguments) {
    const Outcome outcome = shell("rm -f flag; seedpin check " + arguments);
    CHECK(outcome.status == 1);
    return outcome.err;
  };
  CHECK(mentions(difference_in("-- sh -c 'echo same; echo $$'"), "first differs in line 2"));
  CHECK(mentions(difference_in("-- sh -c 'test -e flag && flakes sound; touch flag'"),
                 "first draw that differs"));
  CHECK(mentions(difference_in("--clock flow -- sh -c 'date >/dev/null'"), "cause: --clock flow"));
}

TEST_CASE_FIXTURE(Project, "trace counts by stack, and changes no value") {
  const std::string trace = format_text("seedpin trace --seed 1 --epoch {} ", epoch);
  const Outcome outcome = shell(trace + "-- flakes sound");
  CHECK(mentions(outcome.err,
                 "101 draws from 3 call stacks\n  50 draws in flakes\n    other_tests at "));
  CHECK(
      Json::parse(native(trace + "--json -- sh -c 'echo noise; flakes sound'"))["events"].size() ==
      204);
  for (const std::string command :
       {"streams threads", "streams children", "node -p 'Math.random() + Date.now()'"}) {
    CHECK(native(trace + "-- " + command) == pinned(command));
  }
  CHECK(pinned("grep -c unwind /proc/self/maps || true") == "0");
}

TEST_CASE_FIXTURE(Project, "bad options for trials are refused") {
  for (const char* arguments :
       {"hunt --runs 0", "hunt --shard 3/2 --seed 1", "hunt --shard 1/2", "hunt --for soon",
        "hunt --vary moon", "hunt --json no/folder", "hunt -j x", "hunt --future --vary seed",
        "hunt --list seeds", "explain", "regress", "sample --runs 3 --min-pass 4",
        "check --runs 1"}) {
    INFO(std::string(arguments));
    CHECK(shell(format_text("seedpin {} -- touch ran", arguments)).status == 125);
  }
  CHECK(shell("test -e ran").status == 1);
}
