// Programs by name, peers by address, and seeds by value.

#include <arpa/inet.h>
#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "core/addresses.h"
#include "core/programs.h"
#include "core/time_seeds.h"

using namespace seedpin;

namespace {

bool is_skipped(Text path, Text list = "", std::vector<const char*> arguments = {}) {
  return !ProgramNames({path}, arguments).skipped_as(list).empty();
}

std::string script_of(Text executable, std::vector<const char*> arguments) {
  const Script script = find_script(interpreter_family(executable), arguments,
                                    [](const char* name) { return contains(name, "."); });
  if (script.is_inline) return "inline";
  return script.name != nullptr ? script.name : "";
}

bool is_public_text(const char* text) {
  sockaddr_in four{};
  sockaddr_in6 six{};
  four.sin_family = AF_INET;
  six.sin6_family = AF_INET6;
  if (inet_pton(AF_INET, text, &four.sin_addr) == 1) {
    return is_public(reinterpret_cast<sockaddr*>(&four), sizeof four);
  }
  REQUIRE(inet_pton(AF_INET6, text, &six.sin6_addr) == 1);
  return is_public(reinterpret_cast<sockaddr*>(&six), sizeof six);
}

}  // namespace

TEST_CASE("the table of programs that handle secrets, extended and overridden") {
  for (const char* path : {"/usr/bin/ssh", "ssh-keygen", "gpg", "sudo", "git-remote-https",
                           "docker", "apt-get", "pip3"}) {
    CHECK(is_skipped(path));
  }
  for (const char* path :
       {"sh", "git", "openssl", "ssh_test", "aptitude_test", "pipeline", "npm"}) {
    CHECK(!is_skipped(path));
  }
  CHECK(is_skipped("npm-cli.js", "", {"-w", "pkg", "publish"}));
  CHECK(!is_skipped("npm-cli.js", "", {"test", "publish"}));
  for (const char* list : {"deploy", "a, Deploy\r\n", "a:./bin/deploy", "a dep*"}) {
    CHECK(is_skipped("/x/deploy", list));
  }
  CHECK(!is_skipped("ssh-keygen", "!ssh-keygen"));
  CHECK(is_skipped("ssh", "!ssh-keygen"));
}

TEST_CASE("Go's own tools are told from a project's") {
  CHECK(is_go_tool("/usr/lib/go-1.24/pkg/tool/linux_amd64/compile"));
  for (const char* path : {"/app/pkg/tool/link", "/app/pkg/tool/unit_tests/clock", "/usr/bin/link",
                           "/pkg/tool/my_app/build/compile"}) {
    CHECK(!is_go_tool(path));
  }
}

TEST_CASE("an interpreter's script") {
  CHECK(script_of("python3.11", {"-W", "error", "a.py", "b.py"}) == "a.py");
  CHECK(script_of("python3", {"-m", "pytest", "a.py"}) == "pytest");
  CHECK(script_of("python3", {"-Impip", "a.py"}) == "pip");
  CHECK(script_of("python3", {"-Ic", "pass", "a.py"}) == "inline");
  CHECK(script_of("node", {"-r", "setup.js", "a.js"}) == "a.js");
  CHECK(script_of("bash", {"-e", "-o", "pipefail", "a.sh"}) == "a.sh");
  CHECK(script_of("dash", {"-ec", "a.sh"}) == "inline");
  CHECK(interpreter_family("node_test").empty());
}

TEST_CASE("public and private addresses") {
  for (const char* text : {"203.0.113.5", "172.32.0.1", "172.15.255.255", "100.128.0.1",
                           "2001:db8::1", "::ffff:198.51.100.1"}) {
    CHECK(is_public_text(text));
  }
  for (const char* text :
       {"127.9.9.9", "0.0.0.0", "10.1.2.3", "172.17.0.2", "192.168.1.1", "100.64.0.1",
        "169.254.1.1", "::1", "::", "fd00::1", "fe80::1", "::ffff:127.0.0.1"}) {
    CHECK(!is_public_text(text));
  }
  CHECK(opens_public_tunnel("CONNECT example.org:443 HTTP/1.1\r\n"));
  using namespace std::string_view_literals;
  CHECK(opens_public_tunnel("\5\1\0\3\13example.org\1\273"sv));
  CHECK(opens_public_tunnel("\5\1\0\1\313\0\161\5\1\273"sv));
  CHECK(!opens_public_tunnel("\5\1\0\1\177\0\0\1\1\273"sv));
  CHECK(!opens_public_tunnel("\5\1\0\3\11localhost\1\273"sv));
  CHECK(!opens_public_tunnel("CONNECT localhost:8443 HTTP/1.1\r\n"));
  CHECK(!opens_public_tunnel("CONNECT {\"verbose\":false}\r\n"));
}

TEST_CASE("seeds made of the time or the pid are told from constants") {
  const uint32_t now = 1'710'000'000;
  const uint32_t pid = 31'337;
  const SeedIngredients known{now * second + 2'345, pid};
  for (const uint32_t seed :
       {now, now + 3, now ^ pid, now + pid, now * pid, now ^ pid << 16, pid, now * 1000}) {
    CHECK(is_made_of(seed, known));
  }
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    REQUIRE(!is_made_of(seed, {known.clock_reading, 42}));
  }
  for (const uint32_t seed : {123'456'789U, 0xDEADBEEFU, 20'240'309U}) {
    CHECK(!is_made_of(seed, known));
  }
  CHECK(!is_made_of(now, {}));
  CHECK(!is_made_of(42, {now * second, std::nullopt}));
}
