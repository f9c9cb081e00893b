// Every age here is one on the pinned clock, which does not depend on the machine's speed.

#include "end_to_end/project.h"

namespace {

// A whole second in the past, a fraction in the future, and the default.
const Lines file_time_epochs{"--epoch 1500000000", "--epoch 4000000000.25", "--epoch ''"};

}  // namespace

TEST_CASE("file times agree with the pinned clock, at any epoch") {
  const std::string script = "python3 " SOURCE_FOLDER "/tests/scripts/file_times.py ";
  for (const std::string& check : lines_of(Project().native(script))) {
    for (const std::string& options : file_time_epochs) {
      INFO(options);
      const Project project;
      project.native("touch -d '1 minute ago' checked_out");
      project.pinned(script + check, options);
    }
  }
}

TEST_CASE_FIXTURE(Project, "every way to read a file's time gives the same one, in each run") {
  const std::string script =
      "sleep 0.05; echo >a; sleep 0.05; date -r a +%s; busybox stat -c %Y a; stat -c '%.3Y %.3W' a;"
      "node -p 'String(Math.floor(fs.statSync(\"a\").mtimeMs))'; rm a";
  for (int round = 0; round < 2; ++round) {
    CHECK(pinned(script) == "1710000000\n1710000000\n1710000000.049 1710000000.049\n1710000000049");
  }
}

TEST_CASE_FIXTURE(Project, "a pinned now is stored as the real now, and reads back as it was set") {
  for (const std::string& options : file_time_epochs) {
    for (const char* probe : {"files now", "files now_copied", "files now_in_seconds"}) {
      native("touch -d '1 minute ago' before");
      pinned(probe, options);
      native("touch -d '1 minute' after && test file -nt before -a file -ot after");
    }
    pinned("files a_date", options);
    CHECK(native("stat -c %Y file") == "1000000000");
  }
}

TEST_CASE_FIXTURE(Project, "a copy that keeps its times has the real ones on disk") {
  for (const std::string& options : file_time_epochs) {
    native("rm -rf copies; mkdir copies; touch -d '1 hour ago' recent; touch -d '1 year ago' old");
    pinned("echo >new; cp -p new recent copies; tar --format=posix -c old | tar -x -C copies",
           options);
    const std::string list = "stat -c %.1Y new; stat -c %.6Y recent old";
    CHECK(native("cd copies; " + list) == native(list));
  }
}

TEST_CASE_FIXTURE(Project, "a cache that goes by time and size sees an edit at a reused epoch") {
  write("cached.sh", R"sh(
key=$(stat -c '%Y %s' source)
[ "$key" = "$(cat key 2>&1)" ] || { cp source copy; echo "$key" >key; }
cat copy; python3 -c 'import module; print(module.value)'
)sh");
  const auto make_edit = [](const std::string& value) {
    return "echo " + value + " >source; echo value=" + value + " >module.py; ./cached.sh";
  };
  for (const std::string value : {"1", "2", "3", "4"}) {
    native("sleep 1.05");  // Natively too, the caches go by whole seconds.
    CHECK((value < "4" ? pinned(make_edit(value)) : preloaded(make_edit(value))) ==
          value + "\n" + value);
  }
  const std::string unchanged = "echo same >other; stat -c %.3Y other";
  CHECK(pinned(unchanged) == pinned(unchanged));
}

TEST_CASE_FIXTURE(Project, "make keeps the real clock, and its recipes do not") {
  write("Makefile", "out: in\n\t@date +%s; touch out\n");
  CHECK(pinned("touch in; make 2>&1; make -q") == epoch);
}
