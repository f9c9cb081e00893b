#include "http/json.h"

#include <simdjson.h>

#include "http/exchange.h"

namespace seedpin::http {
namespace {

using simdjson::dom::element_type;

Json converted(simdjson::dom::element element) {
  switch (element.type()) {
    case element_type::OBJECT: {
      const simdjson::dom::object members = element;
      Json object = Json::object();
      object.get_ref<Json::object_t&>().reserve(members.size());
      for (const auto [name, value] : members) append_member(object, name, converted(value));
      return object;
    }
    case element_type::ARRAY: {
      Json array = Json::array();
      for (const auto item : simdjson::dom::array(element)) array.push_back(converted(item));
      return array;
    }
    case element_type::STRING:
      return Text(element);
    case element_type::INT64:
      return static_cast<int64_t>(element);
    case element_type::UINT64:
      return static_cast<uint64_t>(element);
    case element_type::DOUBLE:
      return static_cast<double>(element);
    case element_type::BOOL:
      return static_cast<bool>(element);
    default:
      return nullptr;
  }
}

}  // namespace

// nlohmann's own parser is several times slower on prompts, and quadratic in an object's size.
std::optional<Json> parse_json(Text text, size_t deepest) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (text.empty() || parser.allocate(text.size(), deepest) != simdjson::SUCCESS ||
      parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return converted(root);
}

std::string syntax_error_in(Text text) {
  try {
    std::ignore = nlohmann::json::parse(text);
    return "it is nested too deeply, or has a whole number of more than 64 bits";
  } catch (const nlohmann::json::exception& error) {
    // What was last read may be long, or a credential.
    return std::string(split_at(split_at(error.what(), "] ").second, "; last read").first);
  }
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, Text name) {
  static const Json absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : *found;
}

Text text_member(const Json& object, Text name) {
  const Json& value = member(object, name);
  return value.is_string() ? value.get_ref<const std::string&>() : Text();
}

void append_member(Json& object, Text name, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(name, std::move(value));
}

}  // namespace seedpin::http
