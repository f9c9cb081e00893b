#include "http/models.h"

#include "cli/format.h"
#include "http/events.h"

namespace seedpin::http {
namespace {

// As in -20250929, -2024-08-06 or -0613.
bool is_dated(Text model) {
  for (Text part; !(part = next_item(model, "-@:_")).empty();) {
    if ((part.size() == 4 || part.size() == 8) && std::ranges::all_of(part, is_digit)) return true;
  }
  return false;
}

// Such a status is about the account or the moment, not about the request.
bool is_passing_trouble(int status) {
  constexpr std::array statuses{401, 402, 403, 407, 408, 425, 429};
  return status >= 500 || std::ranges::count(statuses, status) > 0;
}

// These APIs report a late error inside the stream, and a gateway may end a broken stream tidily.
std::string fault_in_stream(Text stream) {
  bool has_opened = false;
  bool has_closed = false;
  for (const Text event : split_events(stream)) {
    const Text text = event_field(event, "data");
    const Json data = parse_json(text).value_or(nullptr);
    const Text type =
        data.contains("type") ? text_member(data, "type") : event_field(event, "event");
    if (event_field(event, "event") == "error" || is_among(type, "error response.failed") ||
        member(data, "error").is_object()) {
      return "its stream reported an error";
    }
    const Json& choices = member(data, "choices");
    has_opened |= is_among(type, "message_start response.created") || choices.is_array();
    has_closed |= is_among(type, "message_stop response.completed response.incomplete") ||
                  text == "[DONE]" || std::ranges::any_of(choices, [](const Json& choice) {
                    return !text_member(choice, "finish_reason").empty();
                  });
  }
  const bool is_whole = has_closed || (!has_opened && stream.ends_with('\n'));
  return is_whole ? "" : "its stream ended early";
}

}  // namespace

std::vector<std::string> advice_on(const Json& body) {
  std::vector<std::string> advice;
  if (!member(body, "temperature").is_null() && !member(body, "top_p").is_null()) {
    advice.emplace_back(
        "a request sets both temperature and top_p. Set only one: some models refuse the pair");
  }
  if (const Text model = text_member(body, "model"); !model.empty() && !is_dated(model)) {
    advice.push_back(format_text(
        "the model '{:.100}' is not a dated version, so a later recording may get another model",
        model));
  }
  return advice;
}

std::string fault_in(const Response& response) {
  if (is_passing_trouble(response.status)) return format_text("its status was {}", response.status);
  if (response.body.empty()) {
    return response.status == 200 && is_event_stream(response.headers) ? "its stream was empty"
                                                                       : "";
  }
  if (is_event_stream(response.headers)) return fault_in_stream(response.body);
  // With neither a length nor chunks, only the content can show that the connection broke.
  const bool is_framed = !header(response.headers, "content-length").empty() ||
                         !header(response.headers, "transfer-encoding").empty();
  const bool is_cut = !is_framed && media_type(response.headers) == "application/json" &&
                      !Json::accept(response.body);
  return is_cut ? "its JSON ended early" : "";
}

}  // namespace seedpin::http
