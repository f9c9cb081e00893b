// Every duration here is one on the pinned clock, which does not depend on the machine's speed.

#include "end_to_end/project.h"

namespace {

const Lines epochs{"--epoch 0", "--epoch 2024-03-09", "--epoch 2200000000"};
const std::string script_directory = SOURCE_FOLDER "/tests/scripts/";

}  // namespace

TEST_CASE_FIXTURE(Project, "every wait ends, and moves the clock by its length") {
  for (const std::string& wait : lines_of(native("waits"))) {
    INFO(wait);
    for (const std::string& options : epochs) CHECK(pinned("waits " + wait, options) == "20");
    if (wait != "condition_old") CHECK(pinned("waits_static " + wait, epochs[1]) == "20");
    CHECK(std::stoi(pinned("waits " + wait, "--clock flow --epoch 2200000000")) >= 15);
    if (wait != "condition_noisy") {
      CHECK(pinned("waits " + wait, "--clock frozen --epoch 2200000000") == "0");
    }
  }
}

TEST_CASE_FIXTURE(Project, "time travels with every kind of wake-up") {
  for (const std::string& wakeup : lines_of(native("wakeups"))) {
    INFO(wakeup);
    CHECK(pinned("wakeups " + wakeup) == "30");
    CHECK(preloaded("wakeups " + wakeup) == "30");
    // The kernel does not say that a futex is shared with another process.
    if (wakeup != "shared_semaphore" && wakeup != "condition_too_late")
      CHECK(pinned("wakeups_static " + wakeup) == "30");
  }
}

TEST_CASE_FIXTURE(Project, "a process tree has one timeline") {
  const std::string script =
      "date +%s.%3N; sleep 0.03 & sleep 0.02; wait; date +%s.%3N; seedpin advance 1h; date +%s.%3N";
  CHECK(pinned(script) == "1710000000.000\n1710000000.030\n1710003600.030");
  CHECK(preloaded(script) == pinned(script));
  CHECK(pinned(script, "--clock frozen") == "1710000000.000\n1710000000.000\n1710003600.000");
  CHECK(pinned("date +%s.%3N; echo $TEST_EPOCH", "--epoch 5.25") == "5.250\n5");
  CHECK(pinned("date +%6N; date +%6N") == "000001\n000002");
  CHECK(pinned("date +%N") != pinned("date +%N", "--seed 2"));
}

TEST_CASE_FIXTURE(Project, "Python's timestamps replay beside a background thread") {
  write("test.py", R"(
import asyncio, subprocess, threading, time
def beat():
    while True:
        time.sleep(0.003)
def stamp():
    sum(i for i in range(300000))
    print(round((time.time() - start) * 1000))
threading.Thread(target=beat, daemon=True).start()
start = time.time()
time.sleep(0.02); stamp()
subprocess.run(["sleep", "0.03"], timeout=600); stamp()
asyncio.run(asyncio.sleep(0.1)); stamp()
)");
  CHECK(pinned("python3 test.py", "--strict") == "20\n50\n150");
}

TEST_CASE_FIXTURE(Project, "Node's timers count exactly, and cancelled ones not at all") {
  write("test.js", R"(
const { setTimeout: delay } = require('timers/promises');
const start = Date.now();
const stamp = () => console.log(String(Date.now() - start));
const compute = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };
(async () => {
  const overrun = delay(37); compute(60); await overrun; stamp();
  let done = false;
  setTimeout(() => { done = true; }, 23);
  while (!done) await new Promise(setImmediate);
  stamp();
  clearTimeout(setTimeout(stamp, 10)); compute(30); await delay(1); stamp();
  const pending = delay(9);
  require('child_process').execSync('seedpin advance -1s');
  await pending; stamp();
  console.log(process.env.NODE_OPTIONS);
})();
)");
  CHECK(pinned("node test.js", "--strict") == "37\n60\n61\n-930\nundefined");
  CHECK(pinned("NODE_OPTIONS=--no-warnings node test.js") == "37\n60\n61\n-930\n--no-warnings");
}

TEST_CASE_FIXTURE(Project, "a loop that works until a deadline ends, and the run says how") {
  for (const char* loop :
       {"hazards works_until_a_deadline",
        "sh -c 'end=$(($(date +%s) + 1)); while [ $(date +%s) -lt $end ]; do :; done'"}) {
    const Outcome outcome = shell(run() + loop);
    CHECK(outcome.status == 0);
    CHECK(mentions(outcome.err, "real time was let in"));
  }
}

TEST_CASE_FIXTURE(Project, "a calibration ends, and a spinning thread lets another finish") {
  CHECK(mentions(shell(run() + "intervals calibration").err, "real time was let in"));
  pinned("intervals calibration");
  pinned("intervals spin", "--strict");
}

TEST_CASE_FIXTURE(Project,
                  "an interval has the length of its waits, whatever the program is called") {
  native("cp \"$(command -v intervals)\" ctest");
  for (const char* program : {"intervals ", "./ctest "}) {
    for (const std::string probe :
         {"deadline", "thread_name", "heartbeat", "literal_polls", "failed_trylock"}) {
      CHECK(pinned(program + probe, "--strict") == "30");
    }
  }
  CHECK(pinned("intervals ended_child") == "30");
}

TEST_CASE_FIXTURE(Project,
                  "a test's timers count under every event loop, and a runtime's own do not") {
  for (const std::string runtime : {"node ", "deno run ", "bun "}) {
    CHECK(pinned("PATH=$PATH:" BUILD_FOLDER
                 "/node-packages/node_modules/.bin DENO_NO_UPDATE_CHECK=1 " +
                     runtime + script_directory + "timers.mjs",
                 "--strict") == "37\n60\n90\n110\n120\n125");
  }
  CHECK(pinned("node " + script_directory + "http_server.cjs", "--strict") == "0\ntrue");
  CHECK(pinned("python3 " + script_directory + "asyncio_timers.py", "--strict") == "37\n60\n100");
}

TEST_CASE_FIXTURE(Project, "siblings start a millisecond apart, but not in seed format 1") {
  const std::string command = "node " + script_directory + "sibling_timestamps.cjs | sort";
  CHECK(pinned(command) == "1710000000001\n1710000000002");
  CHECK(pinned(command, "--seed-format 1") == "1710000000000\n1710000000000");
  write("build.sh", "#!/bin/sh\nfor step in $STEPS; do env true; done\n");
  CHECK(pinned("STEPS='1 2 3' ./build.sh; date +%6N") == "000001");
}

TEST_CASE_FIXTURE(Project,
                  "the clock follows real time once the run contacts a server outside it") {
  const std::string script = "python3 " + script_directory + "time_server.py ";
  const std::string start_server = "rm -f port; " + script + "serve port & ";
  const Outcome outside = shell(start_server + "seedpin run -- " + script + "ask port");
  CHECK((outside.status == 0 && mentions(outside.err, "contacted a server outside the run")));
  pinned(start_server + script + "ask port", "--epoch '' --strict");
  pinned(script + "probe port", "--epoch '' --strict");
  // An epoch that the user gave stays.
  CHECK(shell(start_server + run() + script + "ask port").status == 1);
}

TEST_CASE_FIXTURE(Project,
                  "a failure after a long lag suggests flow, and the log says why time moved") {
  write("timed.py",
        "import time\nstart = time.time()\nend = time.monotonic() + 0.1\n"
        "while time.monotonic() < end: pass\nassert time.time() - start > 0.05\n");
  CHECK(mentions(shell(run() + "python3 timed.py").err, "add --clock flow"));
  CHECK(!mentions(shell(run() + "false").err, "flow"));
  pinned("python3 timed.py", "--clock flow");
  CHECK(mentions(shell(run("--clock-log") + "sleep 0.02").err,
                 "0.000000 s to 0.020000 s: a sleep ended"));
}

TEST_CASE_FIXTURE(Project, "a test starts at the same time whether or not it was just built") {
  write("test.c", "int main(void) { return 0; }");
  write("Makefile", "check: test\n\t@date +%N\ntest: test.c\n\t@cc -flto -o $@ $<\n");
  const std::string cold = pinned("make");
  CHECK(pinned("make") == cold);
}

// The time is invalid, so the kernel would refuse it too, with EINVAL.
TEST_CASE_FIXTURE(Project, "a pinned process cannot set the machine's clock") {
  CHECK(pinned("python3 -c 'import ctypes as c; l = c.CDLL(None, use_errno=True); "
               "l.clock_settime(0, (c.c_long * 2)(-1, -1)); print(c.get_errno())'") ==
        std::to_string(EPERM));
}
