#include "cli/secrets.h"

#include <unistd.h>

#include "cli/format.h"
#include "cli/shell_words.h"
#include "os/platform.h"

namespace seedpin {
namespace {

// A shorter value also occurs in ordinary text. Up to `min_embedded_length`, it must be delimited.
constexpr size_t min_secret_length = 6;
constexpr size_t min_embedded_length = 8;
constexpr size_t min_random_length = 16;

constexpr Text credential_suffixes =
    "apikey accesskey privatekey secretkey subscriptionkey secret password passwd authorization "
    "accesstoken apitoken authtoken authorizationtoken bearertoken privatetoken refreshtoken "
    "securitytoken sessiontoken";
constexpr Text possible_suffixes = "key token auth pass pat credential credentials signature";
constexpr Text credential_parameter_names =
    "key token auth authkey appid appkey jwt sig signature xamzcredential xamzsignature "
    "xgoogcredential xgoogsignature";
// The words of a variable's name. They count at any position, as in SECRET_KEY_BASE.
constexpr Text password_words = "secret secrets password passwords passwd passphrase pass pwd pw";
constexpr Text key_words =
    "key keys apikey token tokens auth pat credential credentials creds jwt bearer cookie dsn salt "
    "webhook";
// A final word that describes a credential without being it, as in PASSWORD_FILE.
constexpr Text metadata_words = "file path dir directory sock name user username type method host";

constexpr Text api_key_prefixes =
    "sk- sk_ rk_ ek_ AIza ghp_ gho_ ghs_ ghu_ github_pat_ glpat- xoxb- xoxp- hf_ pypi- AKIA eyJ";

bool is_letter_or_digit(char c) {
  return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

bool has_any_suffix(Text name, Text suffixes) {
  for (Text suffix; !(suffix = next_item(suffixes, " ")).empty();) {
    if (name.ends_with(suffix)) return true;
  }
  return false;
}

bool has_any_word(Text name, Text words) {
  for (Text word; !(word = next_item(name, "_-.:/")).empty();) {
    if (is_among(normalize_name(word), words)) return true;
  }
  return false;
}

bool contains_api_key(Text value) {
  for (Text word; !(word = next_item(value, " \t\r\n\"'=:,;&@")).empty();) {
    for (Text rest = api_key_prefixes, prefix; !(prefix = next_item(rest, " ")).empty();) {
      if (word.starts_with(prefix) && measure_api_key(word) > 0) return true;
    }
  }
  return false;
}

// A key in base64 can start with a slash too.
bool is_file_path(Text value) {
  if (!value.starts_with('/') && !value.starts_with("./")) return false;
  return access(std::string(value).c_str(), F_OK) == 0 || value.size() < 2 * min_random_length ||
         value.find_first_of("._-") != Text::npos;
}

bool is_secret_variable(Text name, Text value) {
  if (contains_api_key(value)) return true;
  const std::string last_word = normalize_name(name.substr(name.rfind('_') + 1));
  if (is_among(last_word, metadata_words) || is_file_path(value)) return false;
  if (is_credential_name(name) || has_any_word(name, password_words)) return true;
  if (!is_possible_credential_name(name) && !has_any_word(name, key_words)) return false;
  // AUTH_URL names an endpoint, but the path of WEBHOOK_URL is its credential.
  if (contains(value, "://")) return has_any_word(name, "webhook dsn");
  const bool is_word = std::ranges::none_of(value, is_digit) && last_word != "token";
  return value.size() >= (is_word ? min_random_length : min_embedded_length);
}

std::string decode_percent_escapes(Text text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '%' && i + 2 < text.size();
    const auto high = is_escape ? hex_digit(text[i + 1]) : std::nullopt;
    const auto low = is_escape ? hex_digit(text[i + 2]) : std::nullopt;
    decoded += high && low ? static_cast<char>((*high * 16) + *low) : text[i];
    if (high && low) i += 2;
  }
  return decoded;
}

// Collects the secrets of one variable.
class SecretCollector {
 public:
  SecretCollector(Text name, Text value) : name_(name), value_(value) {
    const bool is_identifier = !is_digit(name[0]) && std::ranges::all_of(name, [](char c) {
      return is_letter_or_digit(c) || c == '_';
    });
    reference_ = is_identifier ? "$" + name_ : format_text("$(printenv {})", quote(name));
  }

  // The credentials in each scheme://user:password@host, or scheme://token@host.
  void add_url_credentials() {
    for (size_t offset = 0; (offset = value_.find("://", offset)) != Text::npos;) {
      offset += 3;
      const Text address = value_.substr(offset, value_.find_first_of(" ,", offset) - offset);
      const size_t first_at = address.find('@');
      if (first_at == Text::npos) continue;
      const Text login =
          address.substr(0, address.rfind('@', address.find_first_of("/?", first_at)));
      const auto [user, password] = split_at(login, ":");
      const bool is_port = !password.empty() && password.contains('/') &&
                           std::ranges::all_of(split_at(password, "/").first, is_digit);
      if (user.contains('/') || is_port) continue;
      if (!password.empty()) add_part(password);
      if (user.size() >= min_random_length) add_part(user);
    }
  }

  // The credentials in a query, a connection string, a list of options or a JSON object.
  void add_named_credentials() {
    constexpr Text separators = " \t\r\n?&;,{}\"'";
    Text rest = value_;
    for (Text item; !(item = next_item(rest, separators)).empty();) {
      auto [name, content] = split_at(item, "=");
      if (consume(rest, "\":")) content = next_item(rest, separators);
      const bool is_long_key = is_possible_credential_name(name) && !is_file_path(content) &&
                               content.size() >= min_random_length;
      if (is_credential_name(name) || normalize_name(name) == "pwd" || is_long_key ||
          (value_.contains('?') && is_credential_parameter(name))) {
        if (content.size() >= min_secret_length) add_part(content);
      }
    }
  }

  // Programs trim a value, drop its "Bearer " and print a key file line by line.
  void add_whole_value() {
    is_secret_ = true;
    if (trim(value_) != value_) add_part(trim(value_));
    Text rest = trim(value_);
    for (Text word; !(word = next_item(rest, " \t\r\n,")).empty();) {
      if (word.size() >= min_random_length && word != trim(value_)) add_part(word);
    }
  }

  std::vector<Secret> take_secrets() {
    if (is_secret_) add_secret(std::string(value_), reference_);
    return std::move(secrets_);
  }

 private:
  void add_secret(std::string value, std::string expansion) {
    if (value.size() < min_secret_length) return;
    secrets_.push_back({std::move(value), name_, std::move(expansion)});
  }

  // `part` is a view into `value_`. It is selected by offset, so the line shows none of the value.
  void add_part(Text part) {
    is_secret_ = true;
    const std::string pipeline =
        format_text(R"(printf %s "{}" | tail -c +{} | head -c {})", reference_,
                    part.data() - value_.data() + 1, part.size());
    add_secret(std::string(part), format_text("$({})", pipeline));
    if (std::string decoded = decode_percent_escapes(part); decoded != part) {
      add_secret(std::move(decoded),
                 format_text("$({} | perl -pe 's/%([[:xdigit:]]{{2}})/chr hex $1/ge')", pipeline));
    }
  }

  std::string name_;
  Text value_;
  std::string reference_;
  bool is_secret_ = false;
  std::vector<Secret> secrets_;
};

bool is_secret_at(Text text, size_t offset, Text value) {
  if (!text.substr(offset).starts_with(value)) return false;
  const size_t end = offset + value.size();
  // A short word is only a secret where it is not a part of a longer one.
  return value.size() >= min_embedded_length || std::ranges::any_of(value, is_digit) ||
         ((offset == 0 || !is_letter_or_digit(text[offset - 1])) &&
          (end == text.size() || !is_letter_or_digit(text[end])));
}

// A copy, because a child of vfork changes the environment of its parent.
// NOLINTNEXTLINE(cert-err58-cpp,bugprone-throwing-static-initialization)
const std::vector<const char*> initial_environment = [] {
  std::vector<const char*> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.push_back(*entry);
  return entries;
}();

}  // namespace

std::string normalize_name(Text name) {
  std::string result;
  for (const char c : name) {
    if (is_letter_or_digit(c)) result += to_lower(c);
  }
  return result;
}

bool is_credential_name(Text name) {
  return has_any_suffix(normalize_name(name), credential_suffixes);
}

bool is_possible_credential_name(Text name) {
  const std::string letters = normalize_name(name);
  return !contains(letters, "idempotency") && (has_any_suffix(letters, credential_suffixes) ||
                                               has_any_suffix(letters, possible_suffixes));
}

bool is_credential_parameter(Text name) {
  return is_credential_name(name) || is_among(normalize_name(name), credential_parameter_names);
}

size_t measure_api_key(Text text) {
  const Text word(text.begin(), std::ranges::find_if_not(text, [](char c) {
                    return is_letter_or_digit(c) || is_one_of(c, "-_*");
                  }));
  for (Text rest = word, part; !(part = next_item(rest, "-_")).empty();) {
    if (part.size() >= min_random_length || contains(part, "***")) return word.size();
  }
  return word.size() >= 80 ? word.size() : 0;
}

std::vector<Secret> find_variable_secrets(Text name, Text value) {
  if (name.empty() || trim(value).size() < min_secret_length) return {};
  SecretCollector collector(name, value);
  if (is_secret_variable(name, trim(value))) collector.add_whole_value();
  collector.add_url_credentials();
  collector.add_named_credentials();
  return collector.take_secrets();
}

std::span<const Secret> get_environment_secrets() {
  static const std::vector<Secret> secrets = [] {
    std::vector<Secret> found;
    for (const Text entry : initial_environment) {
      const auto [name, value] = split_at(entry, "=");
      std::ranges::move(find_variable_secrets(name, value), std::back_inserter(found));
    }
    // Among equal values, the shortest expansion comes first and is used.
    std::ranges::stable_sort(found, {},
                             [](const Secret& secret) { return secret.expansion.size(); });
    return found;
  }();
  return secrets;
}

std::vector<TextSegment> split_at_secrets(Text text, std::span<const Secret> secrets) {
  std::vector<const Secret*> candidates;
  for (const Secret& secret : secrets) {
    if (text.contains(secret.value)) candidates.push_back(&secret);
  }
  std::vector<TextSegment> segments;
  size_t literal_start = 0;
  for (size_t offset = 0; !candidates.empty() && offset < text.size();) {
    const Secret* longest = nullptr;
    for (const Secret* secret : candidates) {
      const bool is_longer = longest == nullptr || secret->value.size() > longest->value.size();
      if (is_longer && is_secret_at(text, offset, secret->value)) longest = secret;
    }
    if (longest == nullptr) {
      ++offset;
      continue;
    }
    if (offset > literal_start) {
      segments.push_back({.text = text.substr(literal_start, offset - literal_start)});
    }
    segments.push_back({.text = longest->value, .secret = longest});
    literal_start = offset += longest->value.size();
  }
  if (literal_start < text.size()) segments.push_back({.text = text.substr(literal_start)});
  return segments;
}

std::string redact_secrets(Text text, std::span<const Secret> secrets) {
  std::string result;
  for (const auto& [segment, secret] : split_at_secrets(text, secrets)) {
    result += secret != nullptr ? "${" + secret->variable + "}" : std::string(segment);
  }
  return result;
}

}  // namespace seedpin
