#include "cli/shell_words.h"
#include "end_to_end/project.h"
#include "unit/dice.h"

TEST_CASE_FIXTURE(Project, "run prints its two numbers first, and nothing more on success") {
  const Outcome outcome = shell(
      "seedpin run --seed 0x10 --epoch '2024-03-09 17:00+01' sh -c 'echo $TEST_SEED $TEST_EPOCH "
      ">&2'");
  CHECK(outcome.err ==
        "seedpin: TEST_SEED=16 TEST_EPOCH=1710000000 (2024-03-09T16:00:00Z)\n16 1710000000\n");
  CHECK(outcome.out.empty());
  CHECK(shell(run() + "true").err.empty());

  const std::string fresh = "seedpin run -- printenv TEST_SEED";
  CHECK(std::stoull(native(fresh)) <= UINT32_MAX);
  CHECK(native(fresh) != native(fresh));
}

TEST_CASE_FIXTURE(Project, "the replay line replays, with any arguments and settings") {
  write("flaky", "#!/bin/sh\nsources getrandom; date; printf '[%s]' \"$@\"; exit 3\n");
  const Outcome first = shell(
      "TZ=Asia/Tokyo seedpin run --scope 'a b' --root . --clock frozen -- ./flaky '' \"it's\" "
      "'$(x) *' 'a\nb\n' [a,b] -- --seed");
  CHECK(first.status == 3);
  CHECK(first.out.ends_with("[][it's][$(x) *][a\nb\n][[a,b]][--][--seed]"));
  const Lines lines = replay_lines(first);
  REQUIRE(lines.size() == 1);
  CHECK(shell(lines[0]).out == first.out);
  CHECK(shell("bash -c " + seedpin::quote(lines[0])).out == first.out);
}

TEST_CASE_FIXTURE(Project, "any word survives quoting") {
  Dice dice;
  for (int i = 0; i < 100; ++i) {
    const std::string word = dice.text("a '\"\\$`\n\t\033*~#=!é", 12);
    const std::string quoted = seedpin::quote(word);
    CHECK(!mentions(quoted, "\n"));
    CHECK(shell("printf %s " + quoted).out == word);
  }
}

TEST_CASE_FIXTURE(Project, "a failed child gets a line that replays it alone") {
  native("mkdir sub && cp \"$(command -v streams)\" sub/t");
  write("suite",
        "#!/bin/sh\nsleep 0.01; grep -q x /dev/null; cd sub; ./t rand >/dev/null; ./t "
        "draw_and_abort 'a b'; ./t rand >/dev/null; exit 1\n");
  const Outcome whole = shell("ulimit -c 0; seedpin run -- ./suite");
  INFO(whole.err);
  CHECK(mentions(whole.err, "t was killed by signal 6"));
  const Lines lines = replay_lines(whole);
  REQUIRE(lines.size() == 2);
  CHECK(lines[1].ends_with("env -C sub ./t draw_and_abort 'a b'"));
  CHECK(shell("ulimit -c 0; " + lines[1]).out == whole.out);
}

TEST_CASE_FIXTURE(Project, "run ends as its command ended") {
  const auto returncode = [&](const std::string& command) {
    return native(
        "python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' " +
        run() + command);
  };
  write("plain", "");
  native("chmod -x plain");
  CHECK(returncode("sh -c 'exit 42'") == "42");
  CHECK(returncode("sh -c 'kill -TERM $$'") == "-15");
  CHECK(returncode("./plain") == "126");
  CHECK(returncode("no-such-command") == "127");
  CHECK(shell("env --ignore-signal=CHLD " + run() + "false").status == 1);
}

TEST_CASE_FIXTURE(Project,
                  "the command has the input and the terminal, and gets each signal once") {
  CHECK(native("echo typed | " + run() + "cat") == "typed");
  write("child.py", R"(
import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
print("ready", os.tcgetpgrp(0) == os.getpgrp(), flush=True)
while True:
    number = signal.sigwait([signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
    if number == signal.SIGUSR1:
        os.kill(os.getpid(), signal.SIGSTOP)
        continue
    print("got", int(number), flush=True)
    if number == signal.SIGTERM:
        raise SystemExit(7)
)");
  write("terminal.py", R"(
import os, pty, signal, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
lines = os.fdopen(terminal)
print(lines.readline().strip())
os.write(terminal, b"\x03")
print(lines.readline().strip().replace("^C", ""))
os.kill(pid, signal.SIGUSR1)
print("stopped", os.WIFSTOPPED(os.waitpid(pid, os.WUNTRACED)[1]))
os.kill(pid, signal.SIGCONT)
os.kill(pid, signal.SIGTERM)
print(lines.readline().strip())
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
)");
  CHECK(native("python3 terminal.py " + run() + "python3 child.py") ==
        "ready True\ngot 2\nstopped True\ngot 15\n7");
}

TEST_CASE_FIXTURE(Project, "a nested run is the same as that run alone") {
  const std::string inner = run("--seed 5 --epoch 86400") + "sh -c 'sources getrandom; date +%s%N'";
  CHECK(pinned("sleep 0.01; " + inner + "; " + inner) == native(inner + "; " + inner));
  CHECK(pinned("seedpin run -- sources rand") == pinned("sources rand"));
}

TEST_CASE_FIXTURE(Project, "bad input is named, and nothing runs") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"seedpin run --seed 12abc", "'12abc' is not"},
      {"TEST_SEED=18446744073709551616 seedpin run", "too large"},
      {"seedpin run --epoch 1710000000000", "milliseconds"},
      {"TEST_EPOCH=03/04/2024 seedpin run", "ISO 8601"},
      {"seedpin run --clock fast", "pinned, flow"},
      {"seedpin run --root nowhere", "not a folder"},
      {"seedpin run --sed 1", "unknown option --sed"},
      {"seedpin rnu", "rnu"}};
  for (const auto& bad : cases) {
    const Outcome outcome = shell(bad.first + " -- echo ran");
    INFO(bad.first, "\n", outcome.err);
    CHECK((outcome.status == 125 && outcome.out.empty() && mentions(outcome.err, bad.second)));
  }
  CHECK(mentions(shell("seedpin run").err, "no command"));
}

TEST_CASE_FIXTURE(Project, "an install works from any path, and never runs without its library") {
  // Naming the component keeps the manifest of a real install from being overwritten.
  native("cmake --install " + seedpin::quote(BUILD_FOLDER) +
         " --component Unspecified --prefix \"$PWD/my tools\"");
  const std::string command = "'my tools/bin/'" + run() + "env -i date +%s";
  CHECK(native(command + " 2>&1") == epoch);
  for (const char* damage : {"truncate -s 5000", "truncate -s 0", "rm"}) {
    const Outcome outcome =
        shell(damage + std::string(" 'my tools/lib/libseedpin.so'; ") + command);
    CHECK((outcome.status == 125 && outcome.out.empty() && mentions(outcome.err, "libseedpin.so")));
  }
}

TEST_CASE_FIXTURE(Project, "env prints what pins later commands") {
  const std::string env = std::string("seedpin env --seed 1 --epoch ") + epoch;
  CHECK(native("eval \"$(" + env + ")\"; busy") == pinned("busy"));
  CHECK(native("export GITHUB_ENV=file; " + env + " >>file; head -n 2 file") ==
        "TEST_SEED=1\nTEST_EPOCH=1710000000");
  CHECK(mentions(native("LD_PRELOAD=libm.so.6 " + env), "LD_PRELOAD=libm.so.6:/"));
}

TEST_CASE_FIXTURE(Project, "subseed, advance, help and version") {
  CHECK(pinned("seedpin subseed fuzzer") == "2374319332");
  CHECK(shell("seedpin subseed fuzzer").status == 125);
  CHECK(pinned("seedpin advance 1h 30m; seedpin advance -1m; date +%T") == "17:29:00");
  for (const std::string& command :
       Lines{"seedpin advance 1h", "eval \"$(seedpin env)\"; seedpin advance 1h",
             run() + "seedpin advance soon", run() + "seedpin advance -9999w"}) {
    CHECK(shell(command).status == 125);
  }
  CHECK(mentions(native("seedpin run --help"), "Examples:"));
  CHECK(native("seedpin --version").starts_with("seedpin 0."));
}

TEST_CASE_FIXTURE(Project, "replay lines refer to secret variables, and replay in each shell") {
  write("variables", R"(export SERVICE_TOKEN="Fake9'one \$x" PGPASSWORD=Fake9Two
export DATABASE_URL=postgres://app:Fake9%2FThree@127.0.0.1/db PLAIN=visible-value
export DEPLOY_KEY='first line
Fake9Four0123456789'
)");
  write("child.pl", "print join('|', @ARGV); exit 3;\n");
  write("suite", R"x(#!/bin/sh
perl child.pl "--token=$SERVICE_TOKEN" "$DATABASE_URL" Fake9%2FThree Fake9/Three "$DEPLOY_KEY" \
  Fake9Four0123456789 "$PLAIN" "$1"
exit $?
)x");
  const Outcome first =
      shell(". ./variables; " + run("--replay-file line") + "./suite \"a:$PGPASSWORD:b\"");
  INFO(first.err);
  CHECK(!mentions(first.err + native("cat line"), "Fake9"));
  CHECK(mentions(first.err, "visible-value"));
  const Lines lines = replay_lines(first);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] == native("cat line"));
  for (const std::string& line : lines) {
    for (const char* interpreter : {"sh", "bash", "zsh -f"}) {
      const std::string command = format_text("{} -c {}", interpreter, seedpin::quote(line));
      CHECK(shell(". ./variables; " + command).out == first.out);
    }
  }
  CHECK(!mentions(shell(". ./variables; seedpin run --seed $PGPASSWORD true").err, "Fake9"));

  // Here only the script has the variables.
  write("sourcing", "#!/bin/sh\n. ./variables; perl child.pl \"$DATABASE_URL\"; exit $?\n");
  CHECK(replay_lines(shell(run() + "./sourcing")).at(1).ends_with("child.pl \"$DATABASE_URL\""));
}

TEST_CASE_FIXTURE(Project, "a signal arrives once, whether sent to seedpin or to its group") {
  // Real-time signals queue, so a duplicate cannot merge with the original.
  write("child.py", R"(
import os, signal, sys
if sys.argv[1] == "leaves":
    os.setpgid(0, 0)
signals = [signal.SIGRTMIN, signal.SIGRTMIN + 1]
signal.pthread_sigmask(signal.SIG_BLOCK, signals)
print(flush=True)
count = 0
while signal.sigwait(signals) == signals[0]:
    count += 1
print(count)
)");
  write("sender.py", R"(
import os, signal, subprocess, sys, time
run = subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE, text=True, start_new_session=True)
run.stdout.readline()
def list_monitors():
    return subprocess.run(["pgrep", "-P", str(run.pid), "-fx", "signal-monitor *"], capture_output=True).stdout
while not list_monitors():
    time.sleep(0.01)
getattr(os, sys.argv[1])(run.pid, signal.SIGRTMIN)
run.send_signal(signal.SIGRTMIN + 1)
print(run.communicate()[0], end="")
)");
  for (const char* sender : {"kill", "killpg"}) {
    for (const char* mode : {"stays", "leaves"}) {
      CHECK(native(format_text("python3 sender.py {} {} python3 child.py {}", sender, run(),
                               mode)) == "1");
    }
  }
}

TEST_CASE_FIXTURE(Project, "the replay file is written whatever happens to the standard streams") {
  const std::string command = "seedpin run --seed 1 --replay-file line -- sh -c 'exit 3'";
  write("broken_pipe.py", R"(
import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
sys.exit(subprocess.run(sys.argv[1:], stdout=writer, stderr=writer).returncode)
)");
  for (const std::string& variant : Lines{command + " <&- >&- 2>&-", command + " 2>/dev/full",
                                          "python3 broken_pipe.py " + command}) {
    CHECK(shell("rm -f line; " + variant).status == 3);
    const Lines lines = lines_of(native("cat line"));
    CHECK((lines.size() == 1 && lines[0].starts_with("TEST_SEED=1 ")));
  }
  const Outcome outcome = shell(run("--replay-file missing/line") + "false");
  CHECK((outcome.status == 1 && replay_lines(outcome).size() == 1));
  CHECK(mentions(outcome.err, "missing/line: No such file"));

  const std::string inherited = "sh -c 'grep SigIgn /proc/self/status; ls /proc/self/fd' <&-";
  CHECK(native(run() + inherited) == native(inherited));
}

TEST_CASE_FIXTURE(Project, "skipped children do not displace the line of a real failure") {
  for (const int skip_status : {77, 4}) {
    write("suite", format_text("#!/bin/sh\nperl -e 'exit 1' real_failure\nfor i in $(seq 40); do "
                               "perl -e 'exit {}' skipped; done\nexit 1\n",
                               skip_status));
    const Outcome outcome = shell(run() + "./suite");
    CHECK(mentions(outcome.err, "real_failure"));
    CHECK(mentions(outcome.err, "skipped") == (skip_status != 77));
  }
}

TEST_CASE_FIXTURE(Project, "a date without separators is refused, and such seconds still replay") {
  for (const char* date : {"20240309", "09032024", "20240309160000", "202403", "2024"}) {
    const Outcome outcome = shell(format_text("seedpin run --epoch {} -- true", date));
    CHECK((outcome.status == 125 && mentions(outcome.err, "looks like a date")));
  }
  const Outcome first = shell("seedpin run --epoch @20240309 -- sh -c 'date +%s; exit 1'");
  CHECK(first.out == "20240309\n");
  CHECK(shell(replay_lines(first).at(0)).out == first.out);
}

TEST_CASE_FIXTURE(Project, "a helper that is missing or cannot load gives status 125") {
  native("cmake --install " + seedpin::quote(BUILD_FOLDER) +
         " --component Unspecified --prefix \"$PWD/prefix\"");
  std::vector<std::pair<std::string, std::string>> cases{
      {"seedpin-trials", "hunt --runs 1 -- true"}, {"seedpin-http", "run --fixtures . -- true"}};
#ifdef __x86_64__
  cases.emplace_back("payload.so", "run -- env busy_static");
  cases.emplace_back("seedpin-launcher", "run -- busy_static");
#endif
  native("mkdir libraries && : >libraries/libpugixml.so.1 && : >libraries/libcurl.so.4");
  for (const auto& [helper, library] : {std::pair{0, "libpugixml.so.1"}, {1, "libcurl.so.4"}}) {
    const Outcome outcome =
        shell("LD_LIBRARY_PATH=$PWD/libraries prefix/bin/seedpin " + cases[helper].second);
    CHECK((outcome.status == 125 && mentions(outcome.err, library)));
  }
  for (const auto& helper : cases) {
    for (const char* damage : {"truncate -s 5000", "truncate -s 0", "rm"}) {
      const Outcome outcome = shell(format_text("{} prefix/lib/seedpin/{}; prefix/bin/seedpin {}",
                                                damage, helper.first, helper.second));
      INFO(helper.first, " ", damage, "\n", outcome.err);
      CHECK((outcome.status == 125 && mentions(outcome.err, helper.first)));
    }
  }
}
