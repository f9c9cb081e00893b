#include "http/fixture.h"

#include <fnmatch.h>

#include "cli/format.h"
#include "http/difference.h"
#include "http/encodings.h"
#include "http/events.h"
#include "http/forms.h"

namespace seedpin::http {
namespace {

constexpr int format_version = 1;
constexpr size_t base64_line_bytes = 72;

template <typename... Values>
void require(bool condition, std::format_string<const Values&...> cause, const Values&... values) {
  if (!condition) throw std::runtime_error(format_text(cause, values...));
}

void require_members_among(const Json& object, Text what, Text names) {
  require(object.is_object(), "{} must be an object", what);
  for (const auto& item : object.items()) {
    require(item.key() == "comment" || is_among(item.key(), names),
            "{} has the unknown field \"{:.40}\" (known: {})", what, item.key(), names);
  }
}

const std::string& string_in(const Json& value, Text what) {
  require(value.is_string(), "expected a string in \"{}\", not {}", what, value.type_name());
  return value.get_ref<const std::string&>();
}

// One string, or a list of them.
std::string joined(const Json& value, Text what) {
  if (!value.is_array()) return string_in(value, what);
  std::string text;
  for (const Json& piece : value) text += string_in(piece, what);
  return text;
}

std::string event_text(const Json& event) {
  if (event.is_string()) {
    const std::string& text = string_in(event, "events");
    return text.ends_with('\n') ? text : text + "\n\n";
  }
  require_members_among(event, "an event that is no string", "event data");
  const Json& data = member(event, "data");
  std::string text;
  if (event.contains("event")) text = "event: " + string_in(event["event"], "event") + '\n';
  const std::string content = data.is_string() ? data.get<std::string>() : to_text(data);
  for (Text rest = content;; rest = split_at(rest, "\n").second) {
    text += format_text("data: {}\n", split_at(rest, "\n").first);
    if (!contains(rest, "\n")) return text + '\n';
  }
}

// Returns the content type that such a body has by default.
Text read_body(const Json& stored, std::string& body) {
  require(stored.count("body") + stored.count("text") + stored.count("events") +
                  stored.count("base64") <=
              1,
          "a response may have only one of body, text, events and base64");
  if (stored.contains("body")) {
    const Json indent = stored.value("indent", Json(-1));
    require(indent.is_number_integer() && indent <= 8, "\"indent\" must be a number up to 8");
    body = to_text(stored["body"], indent) + string_in(stored.value("suffix", Json("")), "suffix");
    return "application/json";
  }
  if (stored.contains("text")) {
    body = joined(stored["text"], "text");
    return "text/plain; charset=utf-8";
  }
  if (stored.contains("events")) {
    require(stored["events"].is_array(), "\"events\" must be a list");
    for (const Json& event : stored["events"]) body += event_text(event);
    return "text/event-stream";
  }
  if (stored.contains("base64")) {
    std::optional<std::string> bytes = from_base64(joined(stored["base64"], "base64"));
    require(bytes.has_value(), "\"base64\" is not valid base64");
    body = std::move(bytes).value_or("");
    return "application/octet-stream";
  }
  return {};
}

Headers read_headers(const Json& stored) {
  require(stored.is_object(), "\"headers\" must be an object");
  Headers headers;
  for (const auto& item : stored.items()) {
    const std::string name = lower_case(trim(item.key()));
    for (const Json& one : item.value()) {
      const std::string value = one.is_number() ? to_text(one) : string_in(one, "headers");
      require(!name.empty() && name.find_first_of(" \t\r\n:") == Text::npos &&
                  value.find_first_of("\r\n") == Text::npos,
              "the header \"{:.40}\" has a character that no header may have", name);
      if (!is_about_transport(name)) headers.emplace_back(name, value);
    }
  }
  return headers;
}

std::shared_ptr<const Response> read_response(const Json& stored) {
  require_members_among(stored, "a response",
                        "status headers body indent suffix text events base64");
  const Json status = stored.value("status", Json(200));
  require(status.is_number_integer() && status >= 200 && status <= 599,
          "\"status\" must be a number from 200 to 599");
  Response response{status};
  const Text type = read_body(stored, response.body);
  if (stored.contains("headers")) response.headers = read_headers(stored["headers"]);
  if (!type.empty() &&
      std::ranges::count(response.headers, "content-type", &Headers::value_type::first) == 0) {
    response.headers.emplace_back("content-type", type);
  }
  return std::make_shared<const Response>(std::move(response));
}

Json read_request(Json request) {
  require_members_among(request, "\"request\"", "api method path query body body_includes");
  request.erase("comment");
  require(request.contains("path"), "\"request\" has no \"path\"");
  for (const char* name : {"api", "method", "path"}) {
    if (request.contains(name)) request[name] = std::string(trim(string_in(request[name], name)));
  }
  const Text path = text_member(request, "path");
  require(!contains(path, "?") && (path.starts_with('/') || path.starts_with('*')),
          "\"path\" must start with / and have no query, as in /v1/messages");
  if (request.contains("query") && request["query"].is_string()) {
    request["query"] = parse_form(text_member(request, "query"));
  }
  return request;
}

bool write_as_json(Text body, Json& stored) {
  std::optional<Json> value = parse_json(body);
  if (!value) return false;
  const size_t end = body.find_last_not_of(" \t\r\n") + 1;
  for (const int indent : {-1, 2, 4}) {
    if (to_text(*value, indent) != body.substr(0, end)) continue;
    if (indent > 0) stored["indent"] = indent;
    if (end < body.size()) stored["suffix"] = body.substr(end);
    stored["body"] = std::move(*value);
    return true;
  }
  return false;
}

Json stored_events(Text stream) {
  Json events = Json::array();
  for (const Text event : split_events(stream)) {
    const bool has_usual_end = event.size() > 2 && event.ends_with("\n\n");
    events.push_back(event.substr(0, event.size() - (has_usual_end ? 2 : 0)));
  }
  return events;
}

Json stored_lines(Text text) {
  Json lines = Json::array();
  for (size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
  }
  return lines.size() == 1 ? lines[0] : lines;
}

Json stored_response(const Response& response) {
  Json headers = Json::object();
  for (const auto& [name, value] : response.headers) headers[name].push_back(value);
  for (Json& values : headers) {
    if (values.size() == 1) values = Json(values[0]);
  }
  const Text body = response.body;
  // An empty type keeps the default from being added.
  if (!body.empty() && !headers.contains("content-type")) headers["content-type"] = "";
  Json stored{{"status", response.status}, {"headers", std::move(headers)}};
  if (!is_text(body)) {
    for (size_t i = 0; i < body.size(); i += base64_line_bytes) {
      stored["base64"].push_back(to_base64(body.substr(i, base64_line_bytes)));
    }
  } else if (is_event_stream(response.headers) && body.ends_with('\n')) {
    stored["events"] = stored_events(body);
  } else if (!body.empty() && !write_as_json(body, stored)) {
    stored["text"] = stored_lines(body);
  }
  return stored;
}

// Every wanted member is in the object, and every wanted item is somewhere in the list.
bool includes(const Json& whole, const Json& wanted) {
  if (wanted.is_object()) {
    return whole.is_object() &&
           std::ranges::all_of(wanted.get_ref<const Json::object_t&>(), [&](const auto& item) {
             return includes(member(whole, item.first), item.second);
           });
  }
  if (!wanted.is_array()) return whole == wanted;
  return whole.is_array() && std::ranges::all_of(wanted, [&](const Json& part) {
           return std::ranges::any_of(whole,
                                      [&](const Json& item) { return includes(item, part); });
         });
}

}  // namespace

Fixture parse_fixture(Text text) {
  consume(text, "\xEF\xBB\xBF");
  require(!trim(text).empty(), "it is empty");
  require(is_text(text), "it is not UTF-8");
  std::optional<Json> parsed = parse_json(text, deepest_body + 4);
  if (!parsed) throw std::runtime_error(syntax_error_in(text));
  Json& file = *parsed;

  const Json& version = member(file, format_marker);
  require(version.is_number(), "it has no \"{}\": {}", format_marker, format_version);
  require(version == format_version, "it is in format {}, and this seedpin reads format {}",
          to_text(version), format_version);
  require_members_among(file, "the file", "seedpin_fixture request response responses");
  require(file.contains("response") != file.contains("responses"),
          "it needs either \"responses\" or \"response\"");

  Fixture fixture{read_request(std::move(file["request"])), {}};
  const Json& responses = file[file.contains("response") ? "response" : "responses"];
  if (responses.is_array()) {
    std::ranges::transform(responses, std::back_inserter(fixture.responses), read_response);
  } else {
    fixture.responses.push_back(read_response(responses));
  }
  require(!fixture.responses.empty(), "\"responses\" is empty");
  return fixture;
}

std::string format_fixture(const Fixture& fixture) {
  Json file{{format_marker, format_version}, {"request", fixture.request}};
  for (const auto& response : fixture.responses) {
    file["responses"].push_back(stored_response(*response));
  }
  return to_text(file, 2) + '\n';
}

bool covers(const Json& written, const Json& sent) {
  const auto text_fits = [&](Text name) {
    return !written.contains(name) ||
           same_letters(text_member(written, name), text_member(sent, name));
  };
  const auto value_fits = [&](Text name) {
    return !written.contains(name) || distance(member(written, name), member(sent, name)) == 0;
  };
  return fnmatch(std::string(text_member(written, "path")).c_str(),
                 std::string(text_member(sent, "path")).c_str(), 0) == 0 &&
         text_fits("api") && text_fits("method") && value_fits("query") && value_fits("body") &&
         (!written.contains("body_includes") ||
          includes(member(sent, "body"), written["body_includes"]));
}

}  // namespace seedpin::http
