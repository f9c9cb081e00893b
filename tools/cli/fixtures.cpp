#include "cli/fixtures.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>

#include "cli/fixture_channel.h"
#include "cli/format.h"
#include "cli/library.h"
#include "cli/pin.h"
#include "cli/replay.h"
#include "core/variables.h"

// NOLINTNEXTLINE(readability-redundant-declaration): not every unistd.h has it.
extern char** environ;

namespace seedpin {
namespace {

namespace fs = std::filesystem;
using http::Tag;

constexpr const char* server_name = "seedpin-http";

std::optional<Tag> record_mode() {
  const std::string value(trim(environment_value("RECORD")));
  if (same_letters(value, "all")) return Tag::record_all;
  const Parsed<bool> records = parse_switch(value.empty() ? "0" : value);
  if (records.problem.empty()) {
    return records.value ? std::optional(Tag::record_missing) : std::nullopt;
  }
  refuse_value("RECORD", value, "must be 1 (record what is missing), all (refresh) or 0");
}

// A URL may hold a credential as its user, in its query, or as a long part of its path.
bool may_hold_credential(Text url) {
  if (url.find_first_of("@?") != Text::npos) return true;
  next_item(url, "/");
  next_item(url, "/");
  for (Text part; !(part = next_item(url, "/")).empty();) {
    if (part.size() >= 12) return true;
  }
  return false;
}

http::Message to_message(const FixtureOptions& options) {
  http::Message message{{Tag::folder, options.folder}};
  for (const std::string& api : options.apis) message.push_back({Tag::api, api});
  for (const std::string& field : options.ignored_fields) {
    message.push_back({Tag::ignored_field, field});
  }
  if (const std::optional<Tag> mode = record_mode()) message.push_back({*mode});
  if (options.prune) message.push_back({Tag::prune});
  return message;
}

Tone tone_of(Tag tag) {
  if (tag == Tag::failure) return Tone::failure;
  return tag == Tag::warning ? Tone::warning : Tone::plain;
}

}  // namespace

bool FixtureOptions::records() const { return !folder.empty() && record_mode().has_value(); }

Words FixtureOptions::words() const {
  if (folder.empty()) return {};
  std::error_code error;
  Words words{"--fixtures",
              fs::path(folder).is_absolute() ? fs::proximate(folder, error).native() : folder};
  for (const std::string& api : apis) {
    words.insert(words.end(),
                 {"--http", may_hold_credential(api) ? api.substr(0, api.find('=')) : api});
  }
  for (const std::string& field : ignored_fields) {
    words.insert(words.end(), {"--ignore-field", field});
  }
  return words;
}

Fixtures::Fixtures(const FixtureOptions& options) {
  if (options.folder.empty()) {
    if (options.apis.empty() && options.ignored_fields.empty() && !options.prune) return;
    throw Refusal("--http, --ignore-field and --prune need --fixtures FOLDER");
  }
  const http::Message request = to_message(options);
  start_server();
  http::send(channel_, request);
  const std::optional<http::Message> answer = http::receive(channel_);
  if (!answer) {
    // The loader has printed its own message, if it was the cause.
    throw Refusal(format_text("cannot start the fixture server {}: it {}",
                              printable(helper_program(server_name).native()),
                              how_it_ended(stop_server())));
  }
  for (const auto& [tag, text] : *answer) {
    if (tag == Tag::failure) {
      stop_server();
      throw Refusal(printable(text));
    }
    const size_t equals = text.find('=');
    variables_.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
}

Fixtures::~Fixtures() { stop_server(); }

void Fixtures::start_server() {
  std::string program = helper_program(server_name);
  const std::array<char*, 2> arguments{program.data(), nullptr};

  // This process may be pinned itself, but TLS needs real entropy and the real date.
  std::string skip = format_text("{}={}", variable::skip, server_name);
  std::vector<char*> environment{skip.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!value_of(*entry, variable::skip)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw Refusal(format_text("cannot start the fixture server: {}", std::strerror(errno)));
  }
  channel_ = ends[0];
  fcntl(channel_, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  const int error = posix_spawn(&server_, program.c_str(), &actions, nullptr, arguments.data(),
                                environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(channel_);
    throw Refusal(format_text("cannot start the fixture server {}: {}", printable(program),
                              std::strerror(error)));
  }
}

// A fork may hold the socket too, so closing it would not be enough.
int Fixtures::stop_server() const {
  if (server_ == 0) return 0;
  shutdown(channel_, SHUT_RDWR);
  close(channel_);
  int status = 0;
  waitpid(server_, &status, 0);
  return status;
}

Fixtures::Report Fixtures::end_run(bool command_passed) const {
  if (server_ == 0) return {};
  http::send(channel_, command_passed ? http::Message{{Tag::passed}} : http::Message{});
  const std::optional<http::Message> answer = http::receive(channel_);
  if (!answer) {
    return {.failed = true,
            .has_server_ended = true,
            .lines = {{Tone::failure, "the fixture server ended before the command did"}}};
  }
  Report report;
  for (const auto& [tag, text] : *answer) {
    report.failed |= tag == Tag::failure;
    report.lines.emplace_back(tone_of(tag), printable(text));
  }
  return report;
}

}  // namespace seedpin
