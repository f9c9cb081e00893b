#include "end_to_end/project.h"

namespace {

const Lines programs{"standalone_glibc", "./standalone_musl"};

class Static : public Project {
 protected:
  Static() {
    native("musl-gcc -static -o standalone_musl " SOURCE_FOLDER "/tests/programs/standalone.c");
  }
};

class Go : public Project {
 protected:
  Go() { native("cp -r " SOURCE_FOLDER "/tests/go/. ."); }
  static bool is_installed() {
    return machine_allows("Go 1.23 or later", "go version | grep -E 'go1[.](2[3-9]|[3-9])'");
  }

  const std::string go_ = "env GOCACHE=" BUILD_FOLDER "/go-cache GOFLAGS=-buildvcs=false CC=cc go ";
};

}  // namespace

TEST_CASE_FIXTURE(Static, "a static program draws what a dynamic one would, in its whole family") {
  native("cp \"$(command -v standalone)\" test");
  const std::string expected = check_replays("./test family ./test draw");
  CHECK(all_differ(lines_of(expected)));
  for (const std::string& program : programs) {
    INFO(program);
    CHECK(all_differ(lines_of(check_replays(program + " family standalone draw"))));
    CHECK(native(run("--strict") + program + " draw") == pinned(program + " draw"));
  }
  native("cp standalone_musl test");
  CHECK(check_replays("./test family ./test draw") == expected);
}

TEST_CASE_FIXTURE(Static, "sleeps, joins and deadlines move a static program's clock") {
  for (const std::string& program : programs) {
    CHECK(pinned(program + " sleeps; date +%s.%3N") ==
          "1710000000.030\n1710000000.060\n1710000000.200\n1710000000.200");
  }
}

TEST_CASE_FIXTURE(Static, "a static program finds no trace of how it was entered") {
  for (const std::string& command :
       Lines{"standalone_glibc signals", "./standalone_musl signals",
             "env --block-signal busybox echo alive", "env -i A=1 \"$(command -v busybox)\" env",
             "busybox readlink /proc/self/exe",
             "busybox sh -c 'grep -E \"SigBlk|NoNew|Seccomp:|Tracer\" /proc/self/status; exit 3'; "
             "echo $?",
             "busybox sh -c 'kill -SYS $$' 2>/dev/null; echo $?"}) {
    INFO(command);
    CHECK(pinned(command, "--strict") == native(command));
  }
}

TEST_CASE_FIXTURE(Static,
                  "a static program that is out of reach or skipped runs unharmed, and is named") {
  const Outcome debugged = shell(
      run() + "gdb -batch -ex 'break main' -ex run -ex continue --args standalone_glibc draw");
  CHECK(mentions(debugged.out, "Breakpoint 1, "));
  CHECK(mentions(debugged.err, "standalone_glibc: statically linked"));

  const Outcome traced = shell("strace -f -o /dev/null " + run() + "standalone_glibc draw");
  CHECK((traced.status == 0 && mentions(traced.err, "standalone_glibc: statically linked")));
  const Outcome refused = shell(run() + "without_ptrace standalone_glibc draw");
  CHECK((refused.out.size() == 17 && mentions(refused.err, "standalone_glibc: statically linked")));

  native("cp standalone_musl kubectl; ln -s kubectl k");
  for (const char* command :
       {"./kubectl draw", "./k draw", "./kubectl family standalone draw | tail -2"}) {
    CHECK(pinned(command) != pinned(command));
  }
}

TEST_CASE_FIXTURE(Go, "Go programs replay, with libc and without") {
  if (!is_installed()) return;
  for (const std::string& build :
       Lines{"CGO_ENABLED=0 " + go_ + "build -ldflags=-s", "CGO_ENABLED=1 " + go_ + "build",
             "CGO_ENABLED=1 " + go_ + "build -ldflags=-linkmode=external"}) {
    INFO(build);
    native(build + " -o test ./probe");
    CHECK(all_differ(lines_of(check_replays("./test goroutines"))));
    CHECK(pinned("./test timers; date +%S.%3N") == "00.037\n00.087\n00.187\n00.187");
    CHECK(pinned("timeout 60 ./test deadline", "--epoch 2200000000") == "50");
    CHECK(all_differ(
        lines_of(check_replays("./test start standalone_glibc draw; ./test start sources rand"))));
    native("seedpin check -- ./test start standalone_glibc draw");
    CHECK(shell("seedpin hunt -- ./test midnight").status == 1);
  }
}

TEST_CASE_FIXTURE(Go, "a Go program that contacts a public address gets real entropy") {
  if (!is_installed() || !machine_allows("a network namespace", "unshare -rn true")) return;
  native("CGO_ENABLED=0 " + go_ + "build -o test ./probe");
  const auto draws = [&] {
    return lines_of(native("unshare -rn " + run() + "./test contact 192.0.2.1:9"));
  };
  const Lines first = draws();
  const Lines second = draws();
  CHECK(first.at(0) == second.at(0));
  CHECK(first.at(1) != second.at(1));
}

TEST_CASE_FIXTURE(Go, "go test replays, and takes nothing from its cache") {
  if (!is_installed()) return;
  const std::string test = go_ + "test -v ./suite";
  native(test);
  CHECK(all_differ(lines_of(check_replays(test + " | grep drew"))));
  check_replays(test + " -shuffle=on | grep drew");
  CHECK(mentions(native(test), "(cached)"));

  native("touch suite/flaky");
  CHECK(shell("seedpin hunt --vary seed --save -- " + test).status == 1);
  CHECK(shell("seedpin regress -- " + test).status == 1);
}

TEST_CASE_FIXTURE(Go, "go test starts each package at one time, whatever is cached or parallel") {
  if (!is_installed()) return;
  native("cp -r suite other && echo \"// $PWD\" >>other/suite_test.go");
  const auto shuffles = [&](const std::string& jobs) {
    return pinned(go_ + "test -v -shuffle=on -p " + jobs +
                  " ./suite ./other | grep -e -test.shuffle; date +%N");
  };
  const std::string cold = shuffles("1");
  CHECK(lines_of(cold).size() == 3);
  CHECK(shuffles("1") == cold);
  CHECK(shuffles("4") == cold);
}

TEST_CASE_FIXTURE(Go, "a Go runtime that is not as expected is left alone, and named") {
  if (!is_installed()) return;
  native("CGO_ENABLED=0 " + go_ +
         "build -o test ./probe && sed -i s/runtime.newproc1/runtime.newproc9/ test");
  const Outcome outcome = shell(run() + "./test goroutines");
  CHECK(lines_of(outcome.out).size() == 32);
  CHECK(mentions(outcome.err, "test: built with a Go runtime"));
}
