
#include "cli/shell_words.h"
#include "end_to_end/project.h"

namespace {

const std::string scripts = SOURCE_FOLDER "/tests/http/";
const std::string key = "sk-ant-test-4f9c2b7e81d0a635";

class Api : public Project {
 protected:
  // The upstream is there for this one command.
  Outcome record(const std::string& command, const std::string& mode = "1",
                 const std::string& options = "") const {
    return shell(
        format_text("rm -f port; node {}upstream.cjs & until [ -s port ]; do sleep 0.01; done\n"
                    "url=http$([ ! -e key.pem ] || echo s)://127.0.0.1:$(cat port)\n"
                    "ANTHROPIC_BASE_URL=$url OPENAI_BASE_URL=$url/v1 API=$url ANTHROPIC_API_KEY={} "
                    "OPENAI_API_KEY={} RECORD={} {}\n"
                    "status=$?; kill $!; exit $status",
                    scripts, key, key, mode, line(command, options)));
  }
  Outcome replay(const std::string& command, const std::string& options = "") const {
    return shell(line(command, options));
  }

  static std::string line(const std::string& command, const std::string& options,
                          const std::string& verb = "run") {
    return format_text(
        "NODE_PATH={}/node-packages/node_modules seedpin {} --fixtures fixtures --http API {} -- "
        "sh -c {}",
        BUILD_FOLDER, verb, options, seedpin::quote(command));
  }

  static std::string post(const std::string& body) {
    return format_text("curl -s -d '{}' \"$API\"/echo; ", body);
  }
  std::string stored() const { return native("cat fixtures/*"); }
};

const std::string client = "node " + scripts + "client.cjs";

}  // namespace

TEST_CASE_FIXTURE(Api, "the official SDKs record, and replay with the upstream gone") {
  const Outcome recorded = record(client);
  INFO(recorded.out, recorded.err);
  REQUIRE(recorded.status == 0);
  REQUIRE(!mentions(recorded.out, "swallowed"));
  CHECK(all_differ(lines_of(recorded.out)));
  for (int i = 0; i < 3; ++i) CHECK(replay(client).out == recorded.out);
  CHECK(!mentions(stored(), key));

  write("expected", recorded.out);
  native(line(client + " | cmp expected", "--runs 12 -j2", "hunt"));
  native("rm requests");
  CHECK(record(client).out == recorded.out);
  CHECK(shell("test -e requests").status == 1);

  const Outcome missed = replay(client + " Hallo");
  CHECK(missed.status == 1);
  CHECK(mentions(missed.out, "swallowed: 400"));
  CHECK(mentions(missed.err, ". Re-run with RECORD=1."));
  CHECK(mentions(missed.err, R"(messages[0].content: was "Hello", is now "Hallo")"));
  CHECK(mentions(replay_lines(missed).at(0), "--fixtures fixtures"));
}

// Fixtures are stored data, so this name must never change.
TEST_CASE_FIXTURE(Api, "a fixture is named by its request, whatever the order of its keys") {
  const std::string answer = record(post(R"({"a":1,"b":[true,"x"],"metadata":{"id":1}})")).out;
  CHECK(native("ls fixtures") == "fb6d388e56a9b1b1.json");
  CHECK(replay(post(R"({ "b": [true, "x"], "a": 1.0 })")).out == answer);
  CHECK(replay(post(R"({"a":2,"b":[true,"x"]})")).status == 1);
  CHECK(replay(post(R"({"a":2,"b":[true,"x"]})"), "--ignore-field a").out == answer);
}

TEST_CASE_FIXTURE(Api, "binary bodies replay, and streams pass through live") {
  const std::string command =
      R"(printf '\0\377' | curl -s --data-binary @- "$API"/binary | od -c; curl -sN "$API"/live | { read -r first; touch seen; echo "$first"; cat; })";
  const Outcome recorded = record(command);
  CHECK(recorded.out.ends_with("data: first\n\ndata: second\n\n"));
  CHECK(replay(command).out == recorded.out);
}

TEST_CASE_FIXTURE(Api, "no credential reaches a fixture or a log") {
  const std::string command =
      R"(curl -s -o /dev/null -H "x-api-key: $ANTHROPIC_API_KEY" -H 'Authorization: Bearer hunter2hunter2' )"
      R"(-d "{\"note\":\"$ANTHROPIC_API_KEY\",\"password\":\"swordfish99\"}" "$API/echo?key=querysecret1&page=2")";
  const Outcome recorded = record(command);
  for (const std::string& secret :
       Lines{key, "hunter2", "swordfish", "querysecret", "set-cookie"}) {
    CHECK(!mentions(stored() + recorded.err, secret));
  }
  CHECK(replay(command).status == 0);
}

TEST_CASE_FIXTURE(Api, "only a good response replaces a fixture") {
  record(post("1"));
  const std::string before = stored();
  for (const std::string trouble : {"overloaded", "breaks"}) {
    write(trouble, "");
    CHECK(mentions(record(post("1") + "true", "all").err, "was not recorded"));
    CHECK(stored() == before);
    native("rm " + trouble);
  }
  record(post("1"), "ALL");
  CHECK(stored() != before);
}

TEST_CASE_FIXTURE(Api, "unused fixtures are listed, and pruned only on request after a pass") {
  record(post("1") + post("2"));
  CHECK(mentions(replay(post("1")).err, "1 fixture went unused"));
  replay(post("1") + "false", "--prune");
  CHECK(native("ls fixtures | wc -l") == "2");
  replay(post("1"), "--prune");
  CHECK(native("ls fixtures | wc -l") == "1");
}

TEST_CASE_FIXTURE(Api, "a hand-written fixture answers every request, or is named if malformed") {
  native("mkdir fixtures");
  write("fixtures/always.json",
        "\xEF\xBB\xBF{\"seedpin_fixture\": 1,\r\n\"request\": {\"path\": \"/echo\"},\r\n"
        "\"response\": {\"body\": {\"tool\": 1}}}\r\n");
  CHECK(replay(post("1") + post("2")).out == R"({"tool":1}{"tool":1})");
  write("fixtures/always.json", "{\"seedpin_fixture\": 1,\n\"request\": }");
  const Outcome outcome = replay("true");
  CHECK(outcome.status == 125);
  CHECK(mentions(outcome.err, "always.json: parse error at line 2"));
}

TEST_CASE_FIXTURE(Api, "recording gives its advice once") {
  const std::string request = post(R"({"model":"best-latest","temperature":0,"top_p":1})");
  const Lines lines = lines_of(record(request + request).err);
  for (const char* advice : {"both temperature and top_p", "not a dated version"}) {
    CHECK(std::ranges::count_if(
              lines, [&](const std::string& text) { return mentions(text, advice); }) == 1);
  }
}

TEST_CASE_FIXTURE(Api, "the upstream's certificate is verified, against the real clock") {
  native(
      "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 -subj "
      "/CN=test "
      "-addext subjectAltName=IP:127.0.0.1");
  const Outcome refused = record(post("1"));
  CHECK(refused.status == 1);
  CHECK(mentions(refused.err, "certificate"));
  CHECK(record(post("1"), "1 SSL_CERT_FILE=cert.pem", "--epoch 86400").status == 0);
}

TEST_CASE_FIXTURE(Api, "a body past the limit is refused, and a plain run loads no HTTP library") {
  const Outcome outcome = replay(R"(truncate -s 65M big; curl -s -T big "$API"/echo)");
  CHECK(outcome.status == 1);
  CHECK(mentions(outcome.err, "larger than the limit of 64 MiB"));
  CHECK(
      pinned("cat /proc/$PPID/maps /proc/self/maps | grep -c 'curl\\|microhttpd\\|ssl' || true") ==
      "0");
}
