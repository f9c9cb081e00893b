#include "http/recorder.h"

#include <thread>

#include "cli/format.h"
#include "http/encodings.h"
#include "http/models.h"
#include "http/upstream.h"

namespace seedpin::http {
namespace {

// Any other header may name an account or hold a credential.
constexpr Text stored_headers =
    "accept-ranges allow cache-control content-disposition content-language content-range "
    "content-type etag last-modified link location openai-poll-after-ms request-id retry-after "
    "retry-after-ms x-request-id x-should-retry x-total-count";

// Carries a response from the thread that fetches it to the one that sends it.
class Relay {
 public:
  void begin(std::shared_ptr<const Response> head, bool has_more) {
    change([&] {
      head_ = std::move(head);
      has_more_ = has_more;
    });
  }
  void add(Text piece) {
    change([&] { waiting_ += piece; });
  }
  void end(bool is_whole) {
    change([&] { is_whole_ = is_whole; });
  }

  static Reply reply_from(const std::shared_ptr<Relay>& relay) {
    std::unique_lock lock(relay->mutex_);
    relay->changed_.wait(lock, [&] { return relay->head_ != nullptr; });
    if (!relay->has_more_) return {relay->head_};
    return {relay->head_, [relay] { return relay->next_piece(); }};
  }

 private:
  void change(const std::function<void()>& action) {
    const std::scoped_lock lock(mutex_);
    action();
    changed_.notify_one();
  }

  std::optional<Text> next_piece() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty() || is_whole_.has_value(); });
    sending_ = std::exchange(waiting_, {});
    if (sending_.empty() && is_whole_ == false) return std::nullopt;
    return sending_;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Response> head_;
  bool has_more_ = false;
  std::string waiting_;
  std::string sending_;
  std::optional<bool> is_whole_;
};

// All else is awaited whole, and so has a length as it will in replay.
bool is_stream(const Response& response) {
  return response.status == 200 && (is_event_stream(response.headers) ||
                                    (header(response.headers, "content-length").empty() &&
                                     media_type(response.headers) != "application/json"));
}

// A client follows these URLs by itself, and would leave the fixtures behind.
void lead_back(const Api& api, Response& response) {
  for (auto& [name, value] : response.headers) {
    if (name == "location" && !api.target_for(value).empty()) value = api.target_for(value);
  }
  if (!contains(response.body, "\"results_url\"")) return;
  Json batch = parse_json(response.body).value_or(nullptr);
  if (const std::string target = api.target_for(text_member(batch, "results_url"));
      !target.empty()) {
    batch["results_url"] = target;
    response.body = to_text(batch);
  }
}

std::shared_ptr<const Response> for_client(Response response) {
  std::erase_if(response.headers, [](const auto& field) {
    return is_about_transport(field.first) || is_among(field.first, "content-encoding date");
  });
  return std::make_shared<const Response>(std::move(response));
}

void store(Session& session, const Session::Ticket& ticket, Response response, Secrets& secrets) {
  if (const std::string fault = fault_in(response); !fault.empty()) {
    return session.give_up(ticket, Tag::warning, fault);
  }
  const bool was_redacted = secrets.strip(response);
  std::erase_if(response.headers,
                [](const auto& field) { return !is_among(field.first, stored_headers); });
  session.keep(ticket, std::move(response), was_redacted);
}

// The session hears first, so that it is up to date when the client sends its next request.
void fetch_and_store(Session& session, const Session::Ticket& ticket, const Api& api,
                     const Request& request, Secrets secrets, Relay& relay) {
  std::optional<size_t> relayed;
  auto [response, error] =
      fetch(api.upstream_url(request.target), request, [&](const Response& part) {
        if (!relayed) {
          if (request.method == "HEAD" || !is_stream(part)) return;
          relay.begin(for_client(part), true);
        }
        relay.add(Text(part.body).substr(relayed.value_or(0)));
        relayed = part.body.size();
      });
  if (error.empty()) {
    lead_back(api, response);
    store(session, ticket, response, secrets);
  } else {
    secrets.strip(error);
    session.give_up(ticket, Tag::failure, error);
  }
  if (relayed) return relay.end(error.empty());
  relay.begin(error.empty() ? for_client(std::move(response))
                            : error_response(502, format_text("{}: {}", api.variable, error)),
              false);
}

}  // namespace

Reply record(Session& session, Session::Ticket ticket, const Api& api, Request request,
             Secrets secrets) {
  const auto relay = std::make_shared<Relay>();
  std::thread([&session, &api, relay, ticket = std::move(ticket), request = std::move(request),
               secrets = std::move(secrets)] {
    fetch_and_store(session, ticket, api, request, secrets, *relay);
  }).detach();
  return Relay::reply_from(relay);
}

}  // namespace seedpin::http
