// Recognises credentials, for everything that seedpin prints or stores.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/text.h"

namespace seedpin {

// The names of variables, headers, fields and parameters are compared without case or punctuation.
std::string normalize_name(Text name);
// `name` always holds a credential, as client_secret does.
bool is_credential_name(Text name);
// `name` may hold a credential, as x-goog-key does. This includes every credential name.
bool is_possible_credential_name(Text name);
// In the query of a URL, shorter names such as sig are credentials too.
bool is_credential_parameter(Text name);

// The length of the API key at the start of `text`, or 0 for words such as sk-learn-tutorial.
size_t measure_api_key(Text text);

// The value of an environment variable, or a part of it such as the password of a URL.
struct Secret {
  std::string value;
  std::string variable;
  std::string expansion;  // Gives `value` inside double quotes, in sh, bash and zsh.
};

// Empty unless the variable's name or the form of its value marks it as secret.
std::vector<Secret> find_variable_secrets(Text name, Text value);

// The secrets of the environment that this process started with.
std::span<const Secret> get_environment_secrets();

// A piece of a text: either one secret, or literal text if `secret` is null.
struct TextSegment {
  Text text;
  const Secret* secret = nullptr;
};

// At each offset the longest secret takes precedence.
std::vector<TextSegment> split_at_secrets(Text text, std::span<const Secret> secrets);

// Replaces each secret in `text` by ${VARIABLE}. Call it before truncating or escaping `text`.
// For a line that a shell will read, use command_line in shell_words.h.
std::string redact_secrets(Text text, std::span<const Secret> secrets = get_environment_secrets());

}  // namespace seedpin
