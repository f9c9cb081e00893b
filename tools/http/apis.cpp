#include "http/apis.h"

#include <curl/curl.h>

#include <memory>
#include <stdexcept>

#include "cli/format.h"
#include "http/exchange.h"

namespace seedpin::http {
namespace {

struct KnownApi {
  const char* variable;
  const char* upstream;
  const char* mount;
  const char* key_variable;
  const char* stand_in_key;
};

constexpr std::array<KnownApi, 2> known_apis{{
    {"ANTHROPIC_BASE_URL", "https://api.anthropic.com", "", "ANTHROPIC_API_KEY",
     "sk-ant-seedpin-replay-only"},
    {"OPENAI_BASE_URL", "https://api.openai.com/v1", "/v1", "OPENAI_API_KEY",
     "sk-seedpin-replay-only"},
}};

std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : std::string(trim(found->second));
}

bool is_variable_name(Text name) {
  return !name.empty() && !is_digit(name[0]) &&
         lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == Text::npos;
}

bool is_http_url(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  Text rest = url;
  return (consume(rest, "http://") || consume(rest, "https://")) && !rest.starts_with('/') &&
         !contains(url, "#") &&
         curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
}

Text without_final_slashes(Text url) { return url.substr(0, url.find_last_not_of('/') + 1); }

// Removes `start` only if it ends where a part of the path does.
bool consume_path(Text& text, Text start) {
  Text rest = text;
  if (!consume(rest, start) || !(rest.empty() || is_one_of(rest[0], "/?"))) return false;
  text = rest;
  return true;
}

}  // namespace

// A client may count on a final slash. If that is unknown it gets one, since two do no harm here.
std::string Api::local_url(int port) const {
  const bool has_slash = mount.empty() && (upstream.empty() || upstream.ends_with('/'));
  return format_text("http://127.0.0.1:{}{}{}", port, mount, has_slash ? "/" : "");
}

std::string Api::upstream_url(Text target) const {
  consume_path(target, mount);
  const auto [base, base_query] = split_at(upstream, "?");
  const auto [path, query] = split_at(target, "?");
  std::string url(path.size() <= 1 ? base : without_final_slashes(base));
  if (path.size() > 1) url += path;
  if (!base_query.empty()) url.append("?").append(base_query);
  if (!query.empty()) url.append(base_query.empty() ? "?" : "&").append(query);
  return url;
}

std::string Api::target_for(Text url) const {
  const Text base = without_final_slashes(split_at(upstream, "?").first);
  const size_t path_start = base.find('/', base.find("//") + 2);
  const Text base_path = base.substr(std::min(path_start, base.size()));
  const bool is_path = url.starts_with('/') && !url.starts_with("//");
  if (!consume_path(url, is_path ? base_path : base)) return {};
  const std::string target = mount + std::string(url);
  return target.starts_with('/') ? target : '/' + target;
}

// No message repeats a URL, which may hold a credential.
std::vector<Api> choose_apis(const std::vector<std::string>& flags, const Environment& environment,
                             bool records) {
  std::vector<Api> apis;
  for (const KnownApi& known : known_apis) {
    const std::string given = value_of(environment, known.variable);
    apis.push_back({known.variable, given.empty() ? known.upstream : given, known.mount});
  }
  for (const std::string& flag : flags) {
    const auto [name, url] = split_at(flag, "=");
    const std::string variable(trim(name));
    if (!is_variable_name(variable)) {
      throw std::runtime_error("--http takes VARIABLE=URL, as in API_URL=https://example.com");
    }
    auto api = std::ranges::find(apis, variable, &Api::variable);
    if (api == apis.end()) api = apis.insert(api, {variable, value_of(environment, variable)});
    if (trim(url).empty()) continue;
    api->upstream = trim(url);
    if (!is_http_url(api->upstream)) {
      throw std::runtime_error(
          format_text("--http {} needs a URL that starts with http:// or https://", variable));
    }
  }
  for (const Api& api : apis) {
    if (!records || is_http_url(api.upstream)) continue;
    throw std::runtime_error(format_text(
        "to record, {} must be a URL that starts with http:// or https://", api.variable));
  }
  return apis;
}

Environment supporting_variables(const Environment& environment, bool records) {
  Environment variables;
  for (const KnownApi& known : known_apis) {
    // While recording, a stand-in would hide the key that a test loads from its .env file.
    if (!records && value_of(environment, known.key_variable).empty()) {
      variables[known.key_variable] = known.stand_in_key;
    }
  }
  const bool has_proxy = std::ranges::any_of(environment, [](const auto& variable) {
    return is_among(lower_case(variable.first), "http_proxy https_proxy all_proxy");
  });
  if (!has_proxy) return variables;
  for (const auto& [name, twin] : {std::pair("no_proxy", "NO_PROXY"), {"NO_PROXY", "no_proxy"}}) {
    std::string hosts = value_of(environment, name);
    if (hosts.empty()) hosts = value_of(environment, twin);
    if (hosts != "*") variables[name] = hosts + (hosts.empty() ? "" : ",") + "127.0.0.1";
  }
  return variables;
}

}  // namespace seedpin::http
