#include "http/secrets.h"

#include <cstring>
#include <map>

#include "cli/secrets.h"
#include "http/encodings.h"
#include "http/events.h"
#include "http/forms.h"

namespace seedpin::http {
namespace {

// A shorter value would be found in ordinary text too.
constexpr size_t shortest_secret = 8;
// For a value that is only suspected, such as a cookie or a variable.
constexpr size_t shortest_suspect = 16;

constexpr Text credential_fields = "idtoken assertion clientassertion";

constexpr std::array<Text, 3> key_prefixes{"sk-", "ek_", "AIza"};

bool is_alphanumeric(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }
bool is_key_character(char c) { return is_alphanumeric(c) || is_one_of(c, "-_*"); }

bool looks_random(Text value) {
  return value.size() >= shortest_suspect && !contains(value, " ") &&
         std::ranges::any_of(value, is_digit);
}

bool is_credential_field(Text name, Text value) {
  // Most of a conversation's fields, which are not worth a search.
  if (name == "role" || name == "type" || name == "text" || name == "content") return false;
  const std::string letters = normalize_name(name);
  // A model's words are called tokens too.
  if (letters == "token") return looks_random(value);
  return is_credential_name(letters) || is_among(letters, credential_fields);
}

size_t find(Text text, Text part, size_t from) {
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? Text::npos : static_cast<const char*>(found) - text.data();
}

// Where each secret starts and ends, in order. They may overlap.
using Places = std::vector<std::pair<size_t, size_t>>;

Places find_secrets(Text text, const std::set<std::string>& values) {
  Places places;
  for (const Text value : values) {
    for (size_t i = 0; (i = find(text, value, i)) != Text::npos; i += value.size()) {
      places.emplace_back(i, i + value.size());
    }
  }
  for (const Text prefix : key_prefixes) {
    for (size_t i = 0; (i = find(text, prefix, i)) != Text::npos; i += prefix.size()) {
      const size_t length =
          i > 0 && is_key_character(text[i - 1]) ? 0 : measure_api_key(text.substr(i));
      if (length > 0) places.emplace_back(i, i + length);
    }
  }
  std::ranges::sort(places);
  return places;
}

using Strings = std::map<std::string, std::vector<std::string*>>;

void gather_strings(Json& value, const std::string& path, Strings& strings) {
  if (value.is_string()) strings[path].push_back(&value.get_ref<std::string&>());
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    gather_strings(item.value(), path + '/' + item.key(), strings);
  }
}

}  // namespace

void Secrets::learn(Text value) {
  if (value.size() < shortest_secret || value == redacted) return;
  values_.emplace(value);
  values_.insert(percent_encoded(value));
}

void Secrets::learn_variable(Text name, Text value) {
  for (const Secret& secret : find_variable_secrets(name, trim(value))) {
    // A dictionary word, such as a test database's password, would change unrelated prompts.
    if (secret.value.size() >= shortest_suspect || std::ranges::any_of(secret.value, is_digit)) {
      learn(secret.value);
    }
  }
}

void Secrets::learn_headers(const Headers& headers) {
  for (const auto& [name, whole] : headers) {
    Text value = whole;
    if (name == "cookie" || name == "set-cookie") {
      if (name == "set-cookie") value = split_at(value, ";").first;
      for (Text cookie; !(cookie = next_item(value, "; ")).empty();) {
        const Text content = split_at(cookie, "=").second;
        if (content.size() >= shortest_suspect) learn(content);
      }
    } else if (is_possible_credential_name(name)) {
      if (consume(value, "Basic ")) {
        const std::string login = from_base64(value).value_or("");
        const auto [user, password] = split_at(login, ":");
        learn(password.empty() ? user : password);
      }
      learn(value.substr(value.rfind(' ') + 1));
    }
  }
}

void Secrets::learn_url(Text url) {
  const auto [address, query] = split_at(split_at(url, "://").second, "?");
  auto [authority, path] = split_at(address, "/");
  if (const size_t at = authority.rfind('@'); at != Text::npos) {
    learn_headers(
        {{"authorization", "Basic " + to_base64(percent_decoded(authority.substr(0, at)))}});
  }
  for (Text part; !(part = next_item(path, "/")).empty();) {
    if (looks_random(part) && measure_api_key(part) > 0) learn(part);
  }
  Json parameters = parse_form(query);
  take_from_query(parameters);
}

std::string Secrets::take(Json& value) {
  std::string taken = value.is_string() ? value.get<std::string>() : to_text(value);
  for (const Json& item : value) {
    if (item.is_string()) learn(item.get_ref<const std::string&>());
  }
  value = redacted;
  return taken;
}

std::string Secrets::take_from_query(Json& query) {
  std::string taken;
  for (auto& [name, value] : query.get_ref<Json::object_t&>()) {
    if (is_credential_field(name, {}) || is_credential_parameter(name)) {
      taken += take(value);
    }
  }
  return taken;
}

std::string Secrets::take_from_body(Json& body) {
  std::string taken;
  if (!body.is_structured()) return taken;
  for (auto item = body.begin(); item != body.end(); ++item) {
    const bool is_credential = body.is_object() && item->is_string() &&
                               is_credential_field(item.key(), item->get_ref<std::string&>());
    taken += is_credential ? take(*item) : take_from_body(*item);
  }
  return taken;
}

bool Secrets::strip_pieces(std::span<std::string* const> pieces) const {
  std::string joined;
  for (const std::string* piece : pieces) joined += *piece;
  const Places places = find_secrets(joined, values_);
  auto place = places.begin();
  size_t done = 0;
  size_t end = 0;
  for (std::string* piece : pieces) {
    end += piece->size();
    piece->clear();
    for (; place != places.end() && place->first < end; ++place) {
      if (place->first >= done) piece->append(joined, done, place->first - done).append(redacted);
      done = std::max(done, place->second);
    }
    if (done < end) piece->append(joined, done, end - done);
    done = std::max(done, end);
  }
  return !places.empty();
}

bool Secrets::strip(std::string& text) const {
  return text.size() >= shortest_secret && !find_secrets(text, values_).empty() &&
         strip_pieces(std::array{&text});
}

bool Secrets::strip(Json& value) const {
  if (value.is_string()) return strip(value.get_ref<std::string&>());
  if (!value.is_structured()) return false;
  bool found = false;
  for (Json& item : value) found |= strip(item);
  if (!value.is_object()) return found;
  for (auto& item : value.get_ref<Json::object_t&>()) {
    if (std::string name = item.first; strip(name)) {
      // A member's name is constant, so the member is made anew.
      Json content = std::move(item.second);
      std::destroy_at(&item);
      std::construct_at(&item, std::move(name), std::move(content));
      found = true;
    }
  }
  return found;
}

// A model that repeats a key sends it in pieces, each at the same place in its event.
void Secrets::strip_events(std::string& stream) {
  const std::vector<Text> events = split_events(stream);
  std::vector<Json> data;
  data.reserve(events.size());
  for (const Text event : events) {
    data.push_back(parse_json(event_field(event, "data")).value_or(nullptr));
  }
  const std::vector<Json> originals = data;
  Strings strings;
  for (Json& value : data) {
    take_from_body(value);
    strip(value);
    gather_strings(value, "", strings);
  }
  for (const auto& [path, pieces] : strings) strip_pieces(pieces);

  std::string result;
  for (size_t i = 0; i < events.size(); ++i) {
    std::string event(events[i]);
    if (data[i] != originals[i]) {
      const Text old = event_field(event, "data");
      event.replace(old.data() - event.data(), old.size(), to_text(data[i]));
    }
    result += event;
  }
  stream = std::move(result);
}

bool Secrets::strip(Response& response) {
  const std::string original = response.body;
  learn_headers(response.headers);
  if (is_event_stream(response.headers)) {
    strip_events(response.body);
  } else if (std::optional<Json> body = parse_json(response.body)) {
    const bool had_fields = !take_from_body(*body).empty();
    if (strip(*body) || had_fields) response.body = to_text(*body);
  } else if (media_type(response.headers) == "application/x-www-form-urlencoded") {
    Json form = parse_form(response.body);
    take_from_query(form);
  }
  if (const Text location = header(response.headers, "location"); contains(location, "?")) {
    learn_url("://" + std::string(location.substr(location.find('?'))));
  }
  strip(response.body);
  for (auto& [name, value] : response.headers) strip(value);
  return response.body != original;
}

}  // namespace seedpin::http
