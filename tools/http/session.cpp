#include "http/session.h"

#include "cli/format.h"
#include "http/difference.h"
#include "http/models.h"

namespace seedpin::http {
namespace {

using namespace std::chrono_literals;

// For a response that its client has stopped reading, as a test of cancellation does.
constexpr auto patience_after_pass = 60s;
constexpr auto patience_after_failure = 1s;
constexpr size_t most_listed = 20;

bool is_error(const Response& response) { return response.status >= 400; }

}  // namespace

std::shared_ptr<const Response> error_response(int status, const std::string& message) {
  const Json body{{"type", "error"}, {"error", {{"type", "seedpin_error"}, {"message", message}}}};
  const Headers headers{{"content-type", "application/json"},
                        {"x-should-retry", status == 502 ? "true" : "false"}};
  return std::make_shared<const Response>(Response{status, headers, to_text(body)});
}

Session::Answer Session::answer(Identity identity) {
  const std::scoped_lock lock(mutex_);
  std::string name = folder_.recording_of(identity);
  if (name.empty()) name = folder_.hand_written_for(identity.request);
  if (name.empty()) {
    if (mode_ == Mode::replay) return fail(explain_missing(identity, name));
    name = Folder::name_for(identity.key);
    ++requests_[name];
    return start_recording(name, std::move(identity), {});
  }

  const size_t turn = requests_[name]++;
  if (recordings_.contains(name)) return start_recording(name, std::move(identity), {});
  const auto& [fixture, problem] = folder_.read(name);
  if (!Folder::is_recording(name)) {
    const auto& responses = fixture.value().responses;
    return responses[std::min(turn, responses.size() - 1)];
  }
  if (mode_ != Mode::record_all) {
    if (!fixture) return fail(problem);
    if (turn < fixture->responses.size()) return fixture->responses[turn];
    if (mode_ == Mode::replay) return fail(explain_missing(identity, name));
  }
  return start_recording(name, std::move(identity), fixture ? fixture->responses : Responses());
}

Session::Answer Session::fail(const std::string& message) {
  report_.add(Tag::failure, message);
  return error_response(400, message);
}

std::shared_ptr<const Response> Session::refuse(int status, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  report_.add(Tag::failure, cause);
  return error_response(status, cause);
}

std::string Session::explain_missing(const Identity& identity, const std::string& name) {
  std::string text = format_text("No fixture for {}. Re-run with RECORD=1.\n  {:.200}",
                                 identity.key, title_of(identity.request));
  if (!name.empty()) {
    return text +
           format_text(" was sent more often than recorded: {} has {}", folder_.path_of(name),
                       counted(folder_.read(name).fixture.value().responses.size(), "response"));
  }
  // The search reads every fixture, which is too slow for a run that misses thousands.
  if (report_.is_full()) return text;
  if (const std::string nearest = folder_.nearest_to(identity.request); nearest.empty()) {
    text += format_text(" has nothing like it in {}", folder_.path_of(""));
  } else {
    const auto lines =
        describe_differences(folder_.read(nearest).fixture.value().request, identity.request);
    const std::string path = folder_.path_of(nearest);
    text += lines.empty() ? " is in " + path + ", which must be named after this key"
                          : " differs from the nearest, " + path + ':';
    for (const std::string& line : lines) text += "\n    " + line;
  }
  if (const auto& strangers = folder_.strangers(); !strangers.empty()) {
    text += format_text("\n  {} without \"{}\" did not count, such as {}",
                        counted(strangers.size(), "JSON file"), format_marker, strangers[0]);
  }
  return text;
}

Session::Ticket Session::start_recording(const std::string& name, Identity identity,
                                         Responses old) {
  for (const std::string& advice : advice_on(member(identity.request, "body"))) {
    if (advice_given_.insert(advice).second) report_.add(Tag::warning, advice);
  }
  const auto found = recordings_.find(name);
  if (found == recordings_.end()) {
    recordings_.emplace(name, Recording{std::move(identity), std::move(old)});
  } else if (found->second.identity.credentials != identity.credentials) {
    report_.add(Tag::warning,
                format_text("the requests in {} differ only in fields that are named like "
                            "credentials, so they are told apart by their order alone",
                            folder_.path_of(name)));
  }
  open_tickets_[++tickets_] = name;
  return {name, tickets_};
}

// Null if the ticket's run has ended.
Session::Recording* Session::close_ticket(const Ticket& ticket) {
  ticket_closed_.notify_all();
  return open_tickets_.erase(ticket.number) == 0 ? nullptr : &recordings_.at(ticket.name);
}

void Session::note_trouble(const std::string& name, Tag severity, const std::string& cause) {
  Recording& recording = recordings_.at(name);
  recording.had_trouble = true;
  recording.trouble = {
      severity, format_text("the response to {:.200} ({}) was not recorded: {}",
                            title_of(recording.identity.request), recording.identity.key, cause)};
}

void Session::give_up(const Ticket& ticket, Tag severity, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (close_ticket(ticket) != nullptr) note_trouble(ticket.name, severity, cause);
}

void Session::keep(const Ticket& ticket, Response response, bool was_redacted) {
  const std::scoped_lock lock(mutex_);
  Recording* recording = close_ticket(ticket);
  if (recording == nullptr) return;
  const std::string path = folder_.path_of(ticket.name);
  if (is_error(response)) {
    const size_t turn = recording->fresh.size();
    if (mode_ == Mode::record_all && turn < recording->old.size() &&
        !is_error(*recording->old[turn])) {
      return note_trouble(ticket.name, Tag::warning,
                          format_text("its status was {}", response.status));
    }
    report_.add(Tag::warning, format_text("{} now replays an error with status {}. Delete it if "
                                          "the test does not expect that",
                                          path, response.status));
  }
  if (was_redacted) {
    report_.add(Tag::warning,
                format_text("{} replays {} where the response had a credential", path, redacted));
  }
  recording->trouble.reset();
  recording->fresh[ticket.number] = std::make_shared<const Response>(std::move(response));
  // A new file is written at once. One that grows or is replaced is written when the run ends.
  if (recording->old.empty() && recording->fresh.size() == 1) write(ticket.name, *recording);
}

void Session::write(const std::string& name, Recording& recording) {
  const Responses& old = recording.old;
  if (recording.written == recording.fresh.size()) return;
  Responses responses = mode_ == Mode::record_all ? Responses() : old;
  for (const auto& [number, response] : recording.fresh) responses.push_back(response);
  if (responses.size() < old.size()) {
    if (recording.had_trouble) {
      return report_.add(Tag::warning, format_text("{} was kept, since a request for it failed",
                                                   folder_.path_of(name)));
    }
    // The rest may belong to tests that did not run.
    responses.insert(responses.end(), old.begin() + std::ssize(responses), old.end());
  }
  try {
    folder_.write(name, {recording.identity.request, std::move(responses)});
    recording.written = recording.fresh.size();
  } catch (const std::runtime_error& error) {
    report_.add(Tag::failure, error.what());
  }
}

void Session::finish_recordings() {
  for (const auto& [number, name] : std::exchange(open_tickets_, {})) {
    note_trouble(name, Tag::warning, "it was still coming when the command ended");
  }
  size_t count = 0;
  for (auto& [name, recording] : recordings_) {
    if (recording.trouble) report_.add(recording.trouble->tag, recording.trouble->text);
    write(name, recording);
    count += recording.written;
  }
  if (count == 0) return;
  report_.add(Tag::note,
              format_text("recorded {} in {}", counted(count, "response"), folder_.path_of("")));
}

// Takes what it removes off the list. Only recordings that it can read are seedpin's to remove.
void Session::prune(std::vector<std::string>& unused) {
  const size_t count = std::erase_if(unused, [&](const std::string& name) {
    if (!Folder::is_recording(name) || !folder_.read(name).fixture) return false;
    folder_.remove(name);
    return true;
  });
  if (count > 0) report_.add(Tag::note, "pruned " + counted(count, "unused fixture"));
  for (const auto& [name, used] : requests_) {
    Fixture fixture = folder_.read(name).fixture.value();
    if (!Folder::is_recording(name) || fixture.responses.size() <= used) continue;
    report_.add(Tag::note, format_text("pruned {} from {}",
                                       counted(fixture.responses.size() - used, "unused response"),
                                       folder_.path_of(name)));
    fixture.responses.resize(used);
    folder_.write(name, std::move(fixture));
  }
}

void Session::list_unused(const std::vector<std::string>& names) {
  if (names.empty()) return;
  const bool can_prune = !prunes_ && std::ranges::any_of(names, Folder::is_recording);
  std::string text = format_text("{} went unused{}:", counted(names.size(), "fixture"),
                                 can_prune ? " (--prune removes unused recordings)" : "");
  for (const std::string& name : std::span(names).first(std::min(names.size(), most_listed))) {
    const auto& [fixture, problem] = folder_.read(name);
    text += format_text("\n  {}  {:.200}", folder_.path_of(name),
                        fixture ? title_of(fixture->request) : "");
  }
  if (names.size() > most_listed) {
    text += format_text("\n  and {} more", names.size() - most_listed);
  }
  report_.add(Tag::note, text);
}

Message Session::end_run(bool command_passed) {
  std::unique_lock lock(mutex_);
  ticket_closed_.wait_for(lock, command_passed ? patience_after_pass : patience_after_failure,
                          [&] { return open_tickets_.empty(); });
  finish_recordings();

  std::vector<std::string> unused = folder_.names();
  std::erase_if(unused, [&](const std::string& name) { return requests_.contains(name); });
  // A run that went wrong may have stopped short of the fixtures that it needs.
  const bool went_well = command_passed && !report_.has_failure() &&
                         std::ranges::none_of(recordings_, [](const auto& named) {
                           return named.second.trouble.has_value();
                         });
  try {
    if (prunes_ && went_well) prune(unused);
  } catch (const std::runtime_error& error) {
    report_.add(Tag::failure, error.what());
  }
  if (prunes_ && !went_well) {
    report_.add(Tag::warning, "nothing was pruned, since the run had a failure");
  }
  if (went_well) list_unused(unused);
  for (const std::string& problem : folder_.problems()) report_.add(Tag::warning, problem);

  requests_.clear();
  recordings_.clear();
  return std::exchange(report_, {}).message();
}

}  // namespace seedpin::http
