
#include "cli/shell_words.h"
#include "end_to_end/golden.h"
#include "end_to_end/project.h"

namespace {

const std::string make = "make -s -C " SOURCE_FOLDER " BUILD=" BUILD_FOLDER " ";

class Installed : public Project {
 protected:
  Installed() {
    native("cp " BUILD_FOLDER "/tests/bin/standalone " BUILD_FOLDER
           "/tests/bin/standalone_glibc " BUILD_FOLDER
           "/tests/bin/flakes . && "
           "cp -r " SOURCE_FOLDER "/tests/consumer . && chmod -R a+rwX .");
  }

  static bool can_hide_checkout() {
    return machine_allows("root, with mount namespaces", "[ $(id -u) = 0 ] && unshare -m true");
  }

  // As another user, with the checkout and the build directory hidden, and this build's toolchain.
  Outcome run_as_other_user(const std::string& command, const std::string& bin_directory) const {
    return shell(format_text(
        "unshare -m sh -c 'mount -t tmpfs none {} && mount -t tmpfs none {} && exec \"$@\"' - "
        "setpriv --reuid 65534 --regid 65534 --clear-groups "
        "env CC={} CXX={} PATH=\"$PWD/{}:$(dirname {}):/usr/bin\" sh -ec {}",
        BUILD_FOLDER, SOURCE_FOLDER, C_COMPILER, CXX_COMPILER, bin_directory, CMAKE_PROGRAM,
        seedpin::quote(command)));
  }

  void check_works_from(const std::string& folder) const {
    const Outcome outcome = run_as_other_user(
        run("--strict --root /proc") + "./" + golden_command + "; " + run("--strict") +
            "./standalone_glibc draw >&2; " + run("--strict --fixtures none") +
            "ruby -e 'rand' ; seedpin hunt -- ./flakes leap_day || [ $? = 1 ]",
        folder);
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == std::string(golden_values) + '\n');
  }

  static constexpr const char* uses_cmake =
      "cmake --build out -j2 >&2; cd out; for seed in 1 1 2; do TEST_SEED=$seed ctest -V | grep -o "
      "'drew.*' | xargs; done";
  static void check_pins_ctest(const Outcome& outcome) {
    INFO(outcome.out, outcome.err);
    const Lines lines = lines_of(outcome.out);
    REQUIRE(lines.size() == 3);
    CHECK((lines[0] == lines[1] && lines[0] != lines[2]));
    CHECK(mentions(lines[0], "[a;b] []"));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Installed,
                  "an install works through a link and under a path with spaces, and uninstalls") {
  if (!can_hide_checkout()) return;
  const std::string where = "DESTDIR=\"$PWD/stage\" PREFIX='/my tools'";
  native(make + "install " + where +
         " && mkdir links && ln -s '../stage/my tools/bin/seedpin' links");
  check_works_from("links");
  // The installed package also supports the distribution's older CMake.
  for (const char* prelude : {"", "rm -r out; PATH=/usr/bin; "}) {
    check_pins_ctest(run_as_other_user(
        format_text(
            "{}cmake -S consumer -B out -DCMAKE_PREFIX_PATH=\"$PWD/stage/my tools\" >&2; {}",
            prelude, uses_cmake),
        "none"));
  }
  CHECK(run_as_other_user("export PKG_CONFIG_PATH='stage/my tools/lib/pkgconfig'; eval \"$CC "
                          "consumer/tests/draw.c $(pkg-config --cflags --libs seedpin)\"",
                          "none")
            .status == 0);
  CHECK(native("man --warnings -l 'stage/my tools/share/man/man1/seedpin.1' 2>&1 >/dev/null")
            .empty());
  CHECK(native(make + "uninstall " + where + " && find stage ! -type d").empty());
}

TEST_CASE_FIXTURE(Installed, "the tarball and the Debian package work wherever they are unpacked") {
  if (!can_hide_checkout()) return;
  native(make + "package && mkdir moved && tar xf " BUILD_FOLDER
                "/packages/*.tar.gz -C moved --strip-components 1 && "
                "dpkg-deb -x " BUILD_FOLDER "/packages/*.deb debian");
  check_works_from("moved/bin");
  check_works_from("debian/usr/bin");
  CHECK(mentions(native("dpkg-deb -f " BUILD_FOLDER "/packages/*.deb Depends"), "libmicrohttpd"));
}

TEST_CASE_FIXTURE(Installed, "FetchContent builds it and pins a project's tests") {
  if (!can_hide_checkout()) return;
  native("git init -q upstream && git -c safe.directory='*' -C " SOURCE_FOLDER
         " ls-files -z --cached --others --exclude-standard | "
         "tar -C " SOURCE_FOLDER
         " --null -T - --ignore-failed-read -cf - | tar -C upstream -xf - && cd upstream && git "
         "add -A && "
         "git -c user.name=test -c user.email=test@example.test commit -qm test && git branch -M "
         "main && chown -R 65534 .");
  check_pins_ctest(run_as_other_user(
      std::string("cmake -S consumer -B out -DSEEDPIN_URL=\"file://$PWD/upstream\" >&2; ") +
          uses_cmake,
      "none"));
}

TEST_CASE_FIXTURE(Project, "bash and zsh complete commands and options") {
  const auto in_bash = [&](const std::string& words) {
    return native(
        "bash -c '. " SOURCE_FOLDER "/tools/package/completion.bash; COMP_WORDS=(seedpin " + words +
        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _seedpin seedpin; echo ${COMPREPLY[*]}'");
  };
  const auto in_zsh = [&](const std::string& words) {
    return native(
        "zsh -c 'compadd() { echo $* }; _describe() { echo $choices }; words=(seedpin " + words +
        "); CURRENT=$#words PREFIX=$words[-1]; . " SOURCE_FOLDER "/tools/package/completion.zsh'");
  };
  CHECK(in_bash("r") == "run regress");
  CHECK(in_bash("hunt --j") == "--jobs --json --junit");
  CHECK(mentions(in_zsh("r"), "hunt:Search seeds"));
  CHECK(mentions(in_zsh("hunt --j"), " --jobs "));
}

TEST_CASE_FIXTURE(Project, "the CI wrapper passes the status on, and keeps the replay line text") {
  const std::string wrapper = "TEST_SEED=1 TEST_EPOCH=2 " SOURCE_FOLDER "/tools/ci/seedpin-ci ";
  const std::string on_github = "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary " + wrapper;
  CHECK(shell(wrapper + "date +%s").out == "2\n");
  CHECK(shell(on_github + "true; test -e summary").status == 1);
  const Outcome outcome = shell(on_github + "sh -c 'exit 3' '%0A```<b>\n::warning::x'");
  const std::string line = replay_lines(outcome).at(0);
  CHECK(outcome.status == 3);
  CHECK(lines_of(outcome.out).size() == 2);
  CHECK(mentions(outcome.out,
                 "\n::error title=Replay this failure::TEST_SEED=1 TEST_EPOCH=2 TZ=UTC seedpin run "
                 "-- sh -c 'exit 3' '%250A"));
  CHECK(native("tail -n 2 summary") == "\n    " + line);
}
