// Long runs, for `make soak`.

#include "end_to_end/project.h"

namespace {

// Prints the resident size, and that of the run's state, in KiB.
constexpr const char* memory_helper = R"(
import os, sys
def memory():
    resident = int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024
    print(resident, os.stat(f"/proc/{os.getppid()}/fd/500").st_blocks // 2, sep="\n", file=sys.stderr)
)";

void check_memory_is_flat(const Outcome& outcome) {
  INFO(outcome.err);
  const Lines sizes = lines_of(outcome.err);
  REQUIRE((outcome.status == 0 && sizes.size() == 4));
  CHECK(std::stoi(sizes[2]) - std::stoi(sizes[0]) < 512);
  CHECK(std::stoi(sizes[3]) - std::stoi(sizes[1]) < 512);
}

}  // namespace

TEST_CASE_FIXTURE(Project, "10,000 threads never repeat a draw") {
  const Lines draws = lines_of(pinned("streams crowd", "--strict"));
  CHECK((draws.size() == 10'000 && all_differ(draws)));
}

TEST_CASE_FIXTURE(Project, "100,000 processes never repeat a draw, in flat memory") {
  write("many.py", std::string(memory_helper) + R"(
for count in range(100_000):
    os.posix_spawn("/usr/bin/head", ["head", "-c16", "/dev/urandom"], {})
    if count > 0:
        os.wait()
    if count == 1000:
        memory()
os.wait()
memory()
)");
  check_memory_is_flat(shell(run("--strict") + "python3 many.py >>draws"));
  CHECK(native("od -An -v -tx8 -w16 draws | sort -u | wc -l") == "100000");
}

// All 625 million draws would not fit in memory. Equal draws have equal first bytes, so any repeat
// among those that start with two zero bytes is found, and a repeated stretch would hold many.
TEST_CASE_FIXTURE(Project, "10 GB of draws do not repeat, in flat memory") {
  write("much.py", std::string(memory_helper) + R"(
for count in range(10_000):
    block = os.urandom(1_000_000)
    starts = block[::16]
    at = starts.find(0)
    while at >= 0:
        if block[at * 16 + 1] == 0:
            print(block[at * 16 : at * 16 + 16].hex())
        at = starts.find(0, at + 1)
    if count == 1000:
        memory()
memory()
)");
  const Outcome outcome = shell(run("--strict") + "python3 much.py");
  check_memory_is_flat(outcome);
  CHECK((lines_of(outcome.out).size() > 9000 && all_differ(lines_of(outcome.out))));
}

TEST_CASE_FIXTURE(Project, "kill -9 leaves nothing behind") {
  if (!machine_allows("namespaces", "unshare -rmi true")) return;
  // The pipe ends only when the command has been killed too.
  write("killed", "#!/bin/sh\nmount -t tmpfs none /dev/shm; mkdir tmp; export TMPDIR=$PWD/tmp\n" +
                      run() +
                      "sh -c 'streams children >/dev/null; kill -9 $PPID; exec sleep 10000' | cat\n"
                      "find /dev/shm tmp -mindepth 1; ipcs | grep ^0x; true\n");
  CHECK(native("unshare -rmi ./killed").empty());
}
