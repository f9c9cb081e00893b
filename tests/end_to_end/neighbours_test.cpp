// seedpin beside other tools, and in programs that treat it roughly.

#include "end_to_end/project.h"

TEST_CASE_FIXTURE(Project, "hazardous programs pass as they do natively") {
  for (const std::string& hazard : lines_of(native("hazards"))) {
    native("hazards " + hazard);
    pinned("hazards " + hazard, "--epoch 2200000000");
    native("TEST_SEED=1 TEST_EPOCH=86400 LD_PRELOAD=\"$LIBRARY\" hazards " + hazard);
  }
}

TEST_CASE_FIXTURE(Project, "calls from an allocator, before libc has started, are pinned") {
  CHECK(lines_of(check_replays("early")).back() == epoch);
}

TEST_CASE_FIXTURE(Project, "it works beside sanitizers, allocators, fakeroot and valgrind") {
  // ThreadSanitizer itself cannot start on kernels with wide address randomisation.
  const std::string under_tsan =
      shell("setarch -R true").status == 0 ? "setarch -R busy_thread" : "busy_thread";
  for (const std::string& command :
       Lines{"busy_address", under_tsan, "LD_PRELOAD=libjemalloc.so.2 busy",
             "LD_PRELOAD=$LD_PRELOAD:libtcmalloc_minimal.so.4 busy",
             "valgrind -q --error-exitcode=1 busy"}) {
    CHECK(mentions(check_replays(command + " 2>&1"), std::string("busy ") + epoch));
  }
  CHECK(pinned("fakeroot sh -c 'touch f; chown 4321 f; stat -c %u f; date +%s' 2>&1") ==
        std::string("4321\n") + epoch);
}

TEST_CASE_FIXTURE(Project, "programs out of reach start quietly, and are named") {
  write("main.c", "int main(void) { return 0; }\n");
  write("script", "#!./for_musl\n");
  native("musl-gcc -o for_musl main.c");
  std::vector<std::pair<std::string, std::string>> cases{
      {"./for_musl", "for_musl: built for another libc"},
      {"./script", "script: built for another libc"}};
#ifdef __x86_64__
  write("start.c", "void _exit(int); void _start(void) { _exit(0); }\n");
  native("cc -m32 -nostdlib -o narrow start.c /usr/lib32/libc.so.6");
  cases.emplace_back("./narrow", "narrow: built for another architecture");
#endif
  for (const auto& program : cases) {
    for (const char* launcher : {"", "env ", "sh -c "}) {
      const Outcome outcome = shell(run() + launcher + program.first);
      INFO(outcome.err);
      CHECK((outcome.status == 0 && lines_of(outcome.err).size() == 1 &&
             mentions(outcome.err, program.second)));
    }
    CHECK(shell(run("--strict") + program.first).status == 125);
  }
}

TEST_CASE_FIXTURE(Project, "the library needs libc alone, and little thread-local storage") {
  CHECK(native("readelf -d \"$LIBRARY\" | sed -n 's/.*NEEDED.*\\[\\(.*\\)]/\\1/p' | grep -v "
               "^ld-linux") == "libc.so.6");
  CHECK(std::stoi(native("readelf -lW \"$LIBRARY\" | awk '$1 == \"TLS\" { print $6 }'"), nullptr,
                  16) <= 1024);
}

TEST_CASE_FIXTURE(Project,
                  "AddressSanitizer reports an overflow in each buffer that a hook fills") {
  write("main.c", R"(
#include <fcntl.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char** argv) {
  void* buffer = malloc(atoi(argv[2]));
  const int device = open("/dev/urandom", O_RDONLY);
  switch (atoi(argv[1])) {
    case 0: read(device, buffer, 16); break;
    case 1: pread(device, buffer, 16, 0); break;
    case 2: readv(device, &(struct iovec){buffer, 16}, 1); break;
    case 3: getrandom(buffer, 16, 0); break;
    case 4: getentropy(buffer, 16); break;
    case 5: clock_gettime(CLOCK_REALTIME, buffer); break;
    case 6: gettimeofday(buffer, 0); break;
    case 7: timespec_get(buffer, TIME_UTC); break;
    case 8: time(buffer); break;
  }
  free(buffer);
}
)");
  native("cc -w -fsanitize=address main.c -o main");
  for (int call = 0; call <= 8; ++call) {
    CAPTURE(call);
    CHECK(mentions(shell(format_text("{}./main {} 4", run(), call)).err, "heap-buffer-overflow"));
    CHECK(shell(format_text("{}./main {} 16", run(), call)).status == 0);
  }
}

TEST_CASE_FIXTURE(Project, "seedpin's mappings do not count against a test's RLIMIT_AS") {
  write("limit.py", R"(
import os, resource, subprocess, sys
limit = 64 << 20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
assert resource.getrlimit(resource.RLIMIT_AS) == (limit, limit)
os.urandom(1), bytes(40 << 20)
for size, status in (40 << 20, 0), (limit, 1):
    assert subprocess.run([sys.executable, "-Sc", "bytes(%d) " % size]).returncode == status
)");
  for (const std::string& prefix : Lines{"", run(), "seedpin trace -- "}) {
    native(prefix + "python3 -S limit.py");
  }
  const Outcome outcome = shell(
      "ulimit -v 524288; seedpin trace -- python3 -Sc 'import os; os.urandom(1); bytes(400 << "
      "20)'");
  INFO(outcome.err);
  CHECK((outcome.status == 0 && mentions(outcome.out + outcome.err, "draw")));
}

TEST_CASE_FIXTURE(Project, "hooks fit small stacks in a traced run, and with large environments") {
  for (const char* hazard : {"spawns_on_a_small_stack", "execs_on_a_signal_stack"}) {
    native(format_text("seedpin trace -- hazards {}", hazard));
    pinned(format_text("env $(seq -f V%g=1 3000) hazards {}", hazard));
  }
}
