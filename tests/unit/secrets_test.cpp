#include "cli/secrets.h"

#include <doctest/doctest.h>

#include "core/key_tools.h"

namespace {

std::string redact_with(seedpin::Text name, seedpin::Text value, seedpin::Text text) {
  return seedpin::redact_secrets(text, seedpin::find_variable_secrets(name, value));
}

}  // namespace

TEST_CASE("a variable is secret by its name or by the form of its value") {
  for (const char* name : {"PGPASSWORD", "SECRET_KEY_BASE", "MYSQL_PWD", "npm_config__authToken",
                           "AWS_ACCESS_KEY_ID", "GH_PAT", "CI_JOB_TOKEN"}) {
    CHECK(redact_with(name, "abcd1234", "=abcd1234.") == "=${" + std::string(name) + "}.");
  }
  for (const char* name : {"PATH", "MAX_TOKENS_USED_NAME", "PASSWORD_FILE", "GIT_AUTHOR_NAME"}) {
    CHECK(redact_with(name, "abcd1234", "abcd1234") == "abcd1234");
  }
  CHECK(redact_with("PWD", "/srv/project", "/srv/project") == "/srv/project");
  CHECK(redact_with("URL", "http://host:8080/a@example", "8080/a") == "8080/a");
  CHECK(redact_with("DB_PASS", "hunter", "hunter hunters") == "${DB_PASS} hunters");
  CHECK(redact_with("X", "ghp_0123456789abcdefghij", "ghp_0123456789abcdefghij") == "${X}");
  for (const char* value : {"redis://:p@ssw0rd@host/0", "Server=db;Password=p@ssw0rd;",
                            "https://host/?sig=p@ssw0rd", R"({"password": "p@ssw0rd"})"}) {
    CHECK(redact_with("X", value, "using p@ssw0rd") == "using ${X}");
  }
}

TEST_CASE("the outputs of key tools follow from their arguments") {
  const auto find_outputs = [](seedpin::Text tool, std::vector<const char*> arguments) {
    const std::array<char*, 1> environment{};
    return seedpin::find_key_outputs(tool, arguments, environment.data());
  };
  CHECK(find_outputs("certtool", {"-p", "--outfile=/etc/key"}).paths[0] == "/etc/key");
  CHECK(find_outputs("certtool", {"--generate-privkey"}).has_standard_output);
  CHECK(find_outputs("mkcert", {"-key-file", "key", "localhost"}).has_other_output);
  CHECK(find_outputs("openssl", {"dgst", "-out", "/etc/sum"}).path_count == 0);

  CHECK(seedpin::is_test_output("/home/a/project/key", "/home/a/project", "/tmp", "/home/a"));
  CHECK(!seedpin::is_test_output("/home/a/projects/key", "/home/a/project", "/tmp", "/home/a"));
  CHECK(!seedpin::is_test_output("/home/a/key", "/home/a", "/tmp", "/home/a"));
  CHECK(!seedpin::is_test_output("/etc/key", "/", "/tmp", "/home/a"));
}
