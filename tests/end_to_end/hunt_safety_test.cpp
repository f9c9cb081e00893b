// The commands that run trials lose no data, leak no secret and write every result.
#include <nlohmann/json.hpp>

#include "end_to_end/project.h"

namespace {

// Fails for one seed in three.
const std::string seed_flake = "sh -c 'echo FAIL; [ $((TEST_SEED % 3)) != 0 ]'";

}  // namespace

TEST_CASE_FIXTURE(Project, "only --future gives a hunt dates after the real one") {
  const auto get_lead_time = [&](const std::string& options) {
    native("rm -f dates; seedpin " + options + " -- sh -c 'date +%s >>dates; date +%s >>dates'");
    return std::stoll(native("echo $(($(sort -n dates | tail -n 1) - $(date +%s)))"));
  };
  CHECK(get_lead_time("hunt --runs 120") < -86'400);
  CHECK(get_lead_time("hunt --runs 20 --seed 20990101000000001") < -86'400);
  CHECK(get_lead_time("hunt --runs 20 --future") > 0);

  shell("seedpin explain --seed 1 --epoch 2000000000 -- sh -c 'date +%s >>others; false'");
  CHECK(native("awk -v now=$(date +%s) '$1 > now && $1 != 2000000000' others").empty());
}

TEST_CASE_FIXTURE(Project, "trials keep the environment's secrets out of all that they write") {
  write("test",
        "#!/bin/sh\nprintf 'FAIL: %190s%s\\n' x \"$1\"; echo \"error: $1 $$\"\n"
        "[ $((TEST_SEED % 3)) != 0 ]\n");
  native(
      "export API_TOKEN=Fake9Token0123456789; exec >messages 2>&1; "
      "seedpin hunt --save --json report.json --junit report.xml -- ./test $API_TOKEN; "
      "seedpin check -- ./test $API_TOKEN; "
      "seedpin trace --json trace.json --scope $API_TOKEN -- date");
  CHECK(native("grep -rl Fak . || true").empty());
  CHECK(mentions(native("cat .seedpin/*/run-*.log"), "error: ${API_TOKEN}"));
  CHECK(mentions(native("cat messages"), "in run 2: error: ${API_TOKEN}"));
}

TEST_CASE_FIXTURE(Project, "an interrupted trial gets the signal once, and time to clean up") {
  write("suite",
        "#!/bin/sh\ntrap 'echo INT >>signals' INT\nmkdir lock\n"
        "kill -INT $(cat hunter); kill -INT $(cat hunter)\n"
        "until [ -e signals ]; do sleep 0.05; done\nhead -c 1000000 /dev/zero; rmdir lock\n");
  // The launcher exits at once, while its child still cleans up.
  CHECK(shell("echo $$ >hunter; exec seedpin hunt -- python3 -Sc "
              "'import subprocess; subprocess.Popen(\"./suite\").wait()'")
            .status == 130);
  CHECK(native("cat signals; test ! -e lock") == "INT");
}

TEST_CASE_FIXTURE(Project, "a second interruption kills a trial that ignores the first") {
  const Outcome outcome = shell(
      "echo $$ >hunter; exec seedpin sample -- sh -c "
      "'trap \"\" INT; echo $$ >trial; while kill -INT $(cat hunter); do sleep 0.3; done'");
  CHECK(outcome.status == 130);
  CHECK(shell("kill -0 $(cat trial)").status != 0);
}

TEST_CASE_FIXTURE(Project, "a report's optional file name never replaces the command") {
  write("script", "#!/bin/sh\n");
  for (const char* arguments : {"sample --json ./script true", "hunt --junit ./script -- true",
                                "trace --json ./script true", "sample --json sh script"}) {
    INFO(std::string(arguments));
    CHECK(mentions(shell(format_text("seedpin {}", arguments)).err, "the report or the command"));
  }
  CHECK(native("cat script; test ! -e sh") == "#!/bin/sh");
  native("seedpin sample --runs 1 --json a.json --junit=b true && test -s a.json && test -s b");
  CHECK(shell("seedpin hunt --save --json seedpin-seeds.txt -- true").status == 125);
}

TEST_CASE_FIXTURE(Project, "each result is written even if another cannot be") {
  const auto list_results = [&](const std::string& options) {
    return native("rm -f *.json *.xml *.txt; seedpin hunt --save " + options +
                  "; find * -size +0 -type f | sort | xargs");
  };
  const std::string reports = "--json a.json --junit b.xml -- " + seed_flake;
  CHECK(list_results(reports + " <&- >&- 2>&-") == "a.json b.xml seedpin-seeds.txt");
  CHECK(nlohmann::json::parse(native("cat a.json"))["verdict"] == "flaky");
  CHECK(list_results(reports + " 2>&1 | true") == "a.json b.xml seedpin-seeds.txt");
  CHECK(list_results("--list missing/list " + reports) == "a.json b.xml");
  CHECK(list_results("--json /dev/full --junit b.xml -- " + seed_flake) ==
        "b.xml seedpin-seeds.txt");
  CHECK(shell("seedpin sample --runs 1 --json -- true >&-").status == 125);
  // The command's own SIGPIPE keeps its default action.
  CHECK(mentions(shell("seedpin sample --runs 1 -- sh -c 'kill -PIPE $$'").err, "signal 13"));
}

TEST_CASE_FIXTURE(Project, "reports and seed lists are well-formed for any bytes") {
  write("test",
        "#!/bin/sh\nprintf 'FAIL: \\357\\277\\277 \\351 \\355\\240\\200 \\000 \\303\\251\\n'\n"
        "[ $((TEST_SEED % 3)) != 0 ]\n");
  shell(
      R"x(seedpin hunt --scope "$(printf 'a\t\377')" --save --json a.json --junit b.xml -- ./test)x");
  CHECK(
      mentions(native("python3 -X utf8 -c 'import json, xml.dom.minidom as m; m.parse(\"b.xml\"); "
                      "json.load(open(\"a.json\")); print(open(\"seedpin-seeds.txt\").read())'"),
               R"(FAIL: \xef\xbf\xbf \xe9 \xed\xa0\x80 \x00 é)"));
  native(R"(seedpin regress -- sh -c 'printf %s "$SEEDPIN_SCOPE" >scope')");
  CHECK(native("cat scope") == "a\t\377");
}

TEST_CASE_FIXTURE(Project, "memory does not grow with the number of output lines") {
  const auto get_peak_megabytes = [&](const std::string& subcommand) {
    return std::stoi(
        native("python3 -c 'import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
               "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)' seedpin " +
               subcommand + " -- sh -c 'yes \"\" | head -c 10000000; false'"));
  };
  CHECK(get_peak_megabytes("sample --runs 1") < 100);
  CHECK(get_peak_megabytes("check --runs 2") < 100);
}
