#include "cli/shell_words.h"

#include "cli/format.h"

namespace seedpin {
namespace {

bool is_bare(char c) {
  return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') ||
         contains("_-+=./:,@%", {&c, 1});
}

// Command substitution drops a newline, and $'\n' is not in every shell. But IFS ends in one.
std::string spell_control(unsigned char c) {
  return c == '\n' ? R"("${IFS#??}")" : format_text(R"x("$(printf '\{:03o}')")x", c);
}

}  // namespace

std::string quote(Text word) {
  if (!word.empty() && !word.starts_with('=') && std::ranges::all_of(word, is_bare)) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char c : word) {
    if (static_cast<unsigned char>(c) < ' ' || c == 0x7F) {
      quoted += format_text("'{}'", spell_control(c));
    } else {
      quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    }
  }
  return quoted + "'";
}

std::string quote_without_secrets(Text word, std::span<const Secret> secrets) {
  std::string quoted;
  for (const auto& [text, secret] : split_at_secrets(word, secrets)) {
    quoted += secret != nullptr ? '"' + secret->expansion + '"' : quote(text);
  }
  return word.empty() ? quote(word) : quoted;
}

std::string command_line(const Variables& variables, const Words& words,
                         std::span<const Secret> secrets) {
  Words parts;
  for (const auto& [name, value] : variables) {
    parts.push_back(name + "=" + quote_without_secrets(value, secrets));
  }
  for (const std::string& word : words) parts.push_back(quote_without_secrets(word, secrets));
  return join_strings(parts, " ");
}

}  // namespace seedpin
