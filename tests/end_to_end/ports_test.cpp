// Other systems, processors, C libraries and compilers.

#include "end_to_end/golden.h"
#include "end_to_end/project.h"

namespace {

const std::string cross = BUILD_FOLDER "/cross/";
const std::string standalone_source = SOURCE_FOLDER "/tests/programs/standalone.c";
const std::string pin =
    format_text("TEST_SEED=1 TEST_EPOCH={} SEEDPIN_ROOT=/proc ", Project::epoch);

class Ports : public Project {
 protected:
  // Warnings are errors there.
  bool build(const std::string& target, const std::string& part = "seedpin") const {
    if (!machine_allows("zig", "zig version")) return false;
    native(format_text("ZIG_GLOBAL_CACHE_DIR={0}/zig-cache {1}/tools/cross-build.sh {0} {2} {3}",
                       BUILD_FOLDER, SOURCE_FOLDER, target, part));
    return true;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Ports, "macOS gets a universal library and command, with every hook interposed") {
  for (const std::string processor : {"aarch64", "x86_64"}) {
    if (!build(processor + "-macos")) return;
    const Outcome outcome = shell(format_text("python3 {}/tools/check_interposing.py {}{}-macos",
                                              SOURCE_FOLDER, cross, processor));
    INFO(outcome.out, outcome.err);
    CHECK(outcome.status == 0);
  }
  for (const char* file : {"lib/libseedpin.dylib", "bin/seedpin"}) {
    CHECK(native(format_text("cd {0} && mkdir -p universal/lib universal/bin && llvm-lipo -create "
                             "*-macos/{1} -output universal/{1} && "
                             "llvm-lipo -archs universal/{1}",
                             cross, file)) == "x86_64 arm64 ");
  }
}

TEST_CASE_FIXTURE(Ports, "arm64 gives the golden values") {
  if (!build("aarch64-linux-gnu.2.28")) return;
  native("aarch64-linux-gnu-gcc -o standalone " + standalone_source);
  CHECK(native(pin + "qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_PRELOAD=" + cross +
               "aarch64-linux-gnu.2.28/lib/libseedpin.so ./" + golden_command) == golden_values);
}

TEST_CASE_FIXTURE(Ports, "musl gives the golden values") {
  if (!build("x86_64-linux-musl")) return;
  native("musl-gcc -o standalone " + standalone_source);
  const std::string start = cross + "x86_64-linux-musl/bin/" + run("--strict --root /proc");
  CHECK(native(start + "./" + golden_command) == golden_values);
  CHECK(native(start + "./standalone family ./standalone draw") ==
        native(run() + "standalone family standalone draw"));
  CHECK(native(start + "./standalone sleeps") == pinned("standalone sleeps"));
}

TEST_CASE_FIXTURE(Ports, "the library that is released loads on glibc 2.28") {
  const std::string root =
      BUILD_FOLDER "/conda/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot/lib64";
  if (!machine_allows("glibc 2.28 and zig", "zig version && test -e " + root + "/libc-2.28.so")) {
    return;
  }
  native(format_text(
      "ZIG_GLOBAL_CACHE_DIR={0}/zig-cache zig cc -target x86_64-linux-gnu.2.28 -o standalone {1} "
      "&& "
      "patchelf --set-interpreter {2}/ld-2.28.so --force-rpath --set-rpath {2} standalone",
      BUILD_FOLDER, standalone_source, root));
  CHECK(native(run("--strict --root /proc") + "./" + golden_command) == golden_values);
  CHECK(native(run("--strict") + "./standalone sleeps") == pinned("standalone sleeps"));
}

TEST_CASE_FIXTURE(Ports, "Clang builds everything without a warning, and gives the golden values") {
  native("cmake -S " SOURCE_FOLDER " -B " + cross +
         "clang -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 "
         "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON && cmake --build " +
         cross + "clang -j2 --target seedpin");
  const std::string start = cross + "clang/bin/" + run("--strict");
  CHECK(native(start + golden_command) == golden_values);
  CHECK(native(start + "standalone_glibc family standalone draw") ==
        pinned("standalone_glibc family standalone draw"));
}
