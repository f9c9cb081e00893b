#include "end_to_end/project.h"

// Saved seeds depend on these. They come from a separate implementation of docs/seeds.md.
TEST_CASE_FIXTURE(Project, "golden values") {
  CHECK(pinned("sources getrandom") == "8abb9e73ec0fe81c3494ec52cf9d56db");
  CHECK(pinned("sources rand") == "1376336941");
  CHECK(pinned("sources lrand48") == "658996852");
  CHECK(pinned("sources srand_time") == "712252885");
  CHECK(pinned("sources rand >/dev/null; sources getrandom") == "0ec07f57e191c9cf62df1540b1df99f1");
  CHECK(pinned("streams thread") == "035ea6f583bc8fae7f9d5fa07f5ca1e9");
  CHECK(pinned("streams fork") == "8bdf6ba276fdfc482c9d4ccd46516a7c");
  CHECK(pinned("streams spawn") == "01f24c3fa140403d42023fc0054bca35");
  CHECK(pinned("SEEDPIN_SCOPE=login sources getrandom") == "0f824ce290afd2ee6295b281e5900da7");
}

TEST_CASE_FIXTURE(Project, "a thread's stream does not depend on who draws first") {
  const std::string draws = check_replays("streams threads");
  CHECK(all_differ(lines_of(draws)));
  CHECK(pinned("streams threads_in_reverse") == draws);
}

TEST_CASE_FIXTURE(Project, "no two processes share a stream, and each replays") {
  write("script", "#!/bin/sh\nsources getrandom\nsources getrandom\nexec sources getrandom\n");
  for (const char* command : {"streams children", "streams exec_again", "./script; ./script",
                              "python3 -c 'import os; os.system(\"streams exec_again\"); "
                              "os.spawnlp(0, \"streams\", \"streams\", \"exec_again\")'"}) {
    CHECK(all_differ(lines_of(check_replays(command))));
  }
}

TEST_CASE_FIXTURE(Project, "identical workers keep their streams, however they are scheduled") {
  const std::string workers =
      "for i in 1 2 3 4 5 6 7 8; do env sources getrandom >$i & done; wait; cat 1 2 3 4 5 6 7 8";
  const std::string first = pinned(workers);
  CHECK(all_differ(lines_of(first)));
  for (int i = 0; i < 10; ++i) CHECK(pinned(workers) == first);

  const std::string delayed =
      "(sleep $A; sources rand >a) & (sleep $B; sources rand >b) & wait; cat a b";
  CHECK(pinned("A=0.05 B=0; " + delayed) == pinned("A=0 B=0.05; " + delayed));
}

TEST_CASE_FIXTURE(Project, "rand has a stream of its own") {
  CHECK(pinned("streams rand") == pinned("streams rand_among_others"));
}

TEST_CASE_FIXTURE(Project, "a test gets the same stream under every launcher") {
  native("cp \"$(command -v busy)\" one && cp one two");
  write("Makefile", "all: a b\na:\n\t@./two >/dev/null\nb:\n\t@./one -v\n");
  write("CTestTestfile.cmake", "add_test(two ./two)\nadd_test(one sh -c \"./one >from_ctest\")\n");
  write("wrapper", "#!/bin/sh\ndate >/dev/null\nexec ./one\n");
  const std::string alone = native(run() + "./one");
  for (const char* command :
       {"./one -v --port $$", "./two >/dev/null; ./one | cat", "env A=1 timeout 60 ./one",
        "make -j2", "./wrapper", "ctest -j2 >/dev/null; cat from_ctest",
        "gdb -batch -ex run ./one | grep ^busy"}) {
    INFO(std::string(command));
    CHECK(pinned(command) == alone);
  }
  CHECK(native(run() + "./two") != alone);
}

TEST_CASE_FIXTURE(Project, "one binary gets a stream for each set of arguments under make") {
  write("Makefile", "a b c d:\n\t@sources getrandom $@ $(CURDIR)/data >$@\n");
  const std::string forwards = pinned("make -B -j4 a b c d; cat a b c d");
  CHECK(all_differ(lines_of(forwards)));
  CHECK(pinned("make -B d c b a; cat a b c d") == forwards);
}

TEST_CASE_FIXTURE(Project, "the path counts from the root, wherever the checkout is") {
  native(
      "mkdir -p a/.git a/x a/y 'b c/.git' 'b c/x' && for d in a/x a/y 'b c/x'; do cp \"$(command "
      "-v busy)\" \"$d/t\"; "
      "echo 'import random; print(random.random())' >\"$d/t.py\"; done; ln -s a/x/t link");
  for (const std::string test : {"t", "t.py"}) {
    const std::string start = run() + (test == "t" ? "" : "python3 ");
    const std::string expected = native("cd a && " + start + "x/" + test);
    CHECK(native("cd 'b c/x' && " + start + "../x/./" + test) == expected);
    CHECK(native("cd a && " + start + "y/" + test) != expected);
  }
  CHECK(native(run("--root a") + "./link") == native("cd a && " + run() + "x/t"));
}

TEST_CASE_FIXTURE(Project, "a scope keys the caller from the seed and its name alone") {
  const Lines draws = lines_of(check_replays("streams scopes"));
  REQUIRE(draws.size() == 5);
  CHECK(all_differ({draws.begin(), draws.end() - 1}));
  CHECK(draws[4] == draws[0]);
  CHECK(native(run("--scope login") + "sources getrandom") == draws[0]);
  CHECK(pinned("env SEEDPIN_SCOPE=login timeout 60 sources getrandom") == draws[0]);
  CHECK(pinned("python3 -c 'import os; os.environ[\"SEEDPIN_SCOPE\"] = \"login\"; "
               "print(os.urandom(16).hex())'") == draws[0]);
  CHECK(all_differ(lines_of(pinned("streams children; streams children", "--scope login"))));
}

TEST_CASE_FIXTURE(Project, "a shell's commands stay distinct under an exported scope") {
  write("script",
        "#!/bin/bash\nexport SEEDPIN_SCOPE=login\nsources getrandom\nsources getrandom\n");
  const std::string draws = check_replays("./script");
  CHECK(all_differ(lines_of(draws)));
  CHECK(pinned("sources rand >/dev/null; export SEEDPIN_SCOPE=login; sources getrandom; sources "
               "getrandom") == draws);
  CHECK(
      !all_differ(lines_of(pinned("SEEDPIN_SCOPE=a sources rand; SEEDPIN_SCOPE=a sources rand"))));
}

TEST_CASE_FIXTURE(Project, "a command inside a run may set a seed or an epoch of its own") {
  CHECK(pinned("TEST_SEED=2 sources rand") == pinned("sources rand", "--seed 2"));
  CHECK(pinned("sleep 0.01; TEST_EPOCH=86400 date +%s.%3N") == "86400.000");
}
