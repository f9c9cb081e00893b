#include "http/identity.h"

#include "cli/format.h"
#include "http/encodings.h"
#include "http/forms.h"

namespace seedpin::http {
namespace {

bool is_redacted(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>() == redacted;
}

void append_string(Text text, std::string& out) {
  out.append(1, '"').append(std::to_string(text.size())).append(1, ':').append(text);
}

void append_canonical(const Json& value, std::string& out) {
  if (value.is_object()) {
    using Member = Json::object_t::value_type;
    std::vector<const Member*> members;
    for (const Member& item : value.get_ref<const Json::object_t&>()) {
      if (!is_redacted(item.second)) members.push_back(&item);
    }
    std::ranges::stable_sort(members, {}, [](const Member* item) { return Text(item->first); });
    out += '{';
    for (const Member* item : members) {
      append_string(item->first, out);
      append_canonical(item->second, out);
    }
    out += '}';
  } else if (value.is_array()) {
    out += '[';
    for (const Json& item : value) append_canonical(item, out);
    out += ']';
  } else if (value.is_string()) {
    append_string(value.get_ref<const std::string&>(), out);
  } else {
    out += value.is_number_float() ? format_text("{:.17g}", value.get<double>()) : to_text(value);
    out += ',';
  }
}

// JSON comes first, whatever the type: `curl -d` calls everything a form.
Json parse_body(const Request& request, Secrets& secrets, std::string& credentials) {
  std::optional<Json> body = parse_json(request.body);
  if (body && body->is_structured()) return std::move(*body);
  const std::string type = media_type(request.headers);
  if (type.starts_with("multipart/")) {
    body = parse_multipart(header(request.headers, "content-type"), request.body);
    if (body) return std::move(*body);
  }
  if (type == "application/x-www-form-urlencoded" && is_text(request.body)) {
    Json form = parse_form(request.body);
    credentials += secrets.take_from_query(form);
    return form;
  }
  return text_or_digest(request.body);
}

}  // namespace

void IgnoredFields::add(Text pattern) {
  endings_.push_back((pattern.starts_with('.') ? "^" : ".") + std::string(pattern));
}

void IgnoredFields::remove_from(Json& request) const {
  for (const char* name : {"query", "body"}) {
    std::string path = "^";
    if (request.contains(name)) remove_within(request[name], path);
  }
}

void IgnoredFields::remove_within(Json& value, std::string& path) const {
  if (value.is_array()) {
    for (Json& item : value) remove_within(item, path);
  }
  if (!value.is_object()) return;
  const size_t length = path.size();
  Json kept = Json::object();
  kept.get_ref<Json::object_t&>().reserve(value.size());
  for (auto& [name, item] : value.get_ref<Json::object_t&>()) {
    path.append(1, '.').append(name);
    if (std::ranges::none_of(endings_, [&](Text ending) { return path.ends_with(ending); })) {
      if (has_additions()) remove_within(item, path);
      append_member(kept, name, std::move(item));
    }
    path.resize(length);
  }
  value = std::move(kept);
}

Identity identify(Text api, const Request& request, const IgnoredFields& ignored,
                  Secrets& secrets) {
  const auto [path, query] = split_at(request.target, "?");
  secrets.learn_headers(request.headers);
  std::string credentials;
  Json parts = Json::object();
  parts.get_ref<Json::object_t&>().reserve(5);
  parts["api"] = api;
  parts["method"] = request.method;
  parts["path"] = is_text(path) ? std::string(path) : percent_encoded(path);
  if (!query.empty()) credentials += secrets.take_from_query(parts["query"] = parse_form(query));
  if (!request.body.empty()) {
    Json& body = parts["body"] = parse_body(request, secrets, credentials);
    credentials += secrets.take_from_body(body);
  }
  ignored.remove_from(parts);

  std::string literal_key = key_of(parts);
  std::string key = secrets.strip(parts) ? key_of(parts) : literal_key;
  return {std::move(parts), std::move(key), std::move(literal_key), digest(credentials)};
}

// A query of nothing but credentials is the same as none.
std::string key_of(const Json& request) {
  std::string text;
  for (const Text name : {"api", "method", "path", "query", "body"}) {
    const Json& part = member(request, name);
    if (name == "query" && std::ranges::all_of(part, is_redacted)) continue;
    append_canonical(part, text);
  }
  return digest(text);
}

std::string title_of(const Json& request) {
  return std::string(
      trim(format_text("{} {}", text_member(request, "method"), text_member(request, "path"))));
}

}  // namespace seedpin::http
