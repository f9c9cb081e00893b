#include "end_to_end/project.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "cli/shell_words.h"

namespace {

using seedpin::quote;

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace

Project::Project() {
  std::string pattern = std::filesystem::temp_directory_path() / "seedpin-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
  std::filesystem::create_directory(folder_ / ".git");
}

Project::~Project() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Project::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name) << text;
  std::filesystem::permissions(folder_ / name, std::filesystem::perms::owner_all);
}

// The time limit only turns a hang into a failure.
Outcome Project::shell(const std::string& command) const {
  const bool is_gnu = std::filesystem::exists("/usr/bin/timeout");
  const std::string line = format_text(
      "cd {0} && exec env -i {3} HOME=\"$PWD\" TZ=UTC "
      "PATH={1}/bin:{1}/tests/bin:{1}/tools-bin:/usr/bin:/usr/sbin:\"$PATH\" "
      "LIBRARY={1}/lib/libseedpin.so {4} sh -c {2} </dev/null >.out 2>.err",
      quote(folder_.native()), quote(BUILD_FOLDER), quote(command),
      is_gnu ? "--default-signal" : "", is_gnu ? "timeout -s KILL 1800" : "");
  const int status = std::system(line.c_str());
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          contents_of(folder_ / ".out"), contents_of(folder_ / ".err")};
}

std::string Project::native(const std::string& command) const {
  Outcome outcome = shell(command);
  INFO(command, "\n", outcome.err);
  REQUIRE(outcome.status == 0);
  if (outcome.out.ends_with('\n')) outcome.out.pop_back();
  return outcome.out;
}

std::string Project::run(const std::string& options) {
  return format_text("seedpin run --quiet --seed 1 --epoch {} {} -- ", epoch, options);
}

std::string Project::pinned(const std::string& command, const std::string& options) const {
  return native(run(options) + "sh -c " + quote(command));
}

std::string Project::preloaded(const std::string& command) const {
  return native(format_text("TEST_SEED=1 TEST_EPOCH={} LD_PRELOAD=\"$LIBRARY\" sh -c {}", epoch,
                            quote(command)));
}

std::string Project::check_replays(const std::string& command) const {
  INFO(command);
  std::string first = pinned(command, "--strict");
  CHECK(!first.empty());
  CHECK(pinned(command) == first);
  CHECK(preloaded(command) == first);
  CHECK(pinned(command, "--seed 2") != first);
  return first;
}

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool all_differ(const Lines& lines) {
  return lines.size() > 1 && std::set(lines.begin(), lines.end()).size() == lines.size();
}

bool mentions(const std::string& text, const std::string& part) { return text.contains(part); }

Lines replay_lines(const Outcome& outcome) {
  Lines lines = lines_of(outcome.err);
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("TEST_SEED="); });
  return lines;
}

bool machine_allows(const std::string& what, const std::string& probe) {
  if (Project().shell(probe).status == 0) return true;
  if (std::getenv("CI") != nullptr) FAIL("this test needs ", what);
  MESSAGE("SKIPPED: this test needs ", what);
  return false;
}
