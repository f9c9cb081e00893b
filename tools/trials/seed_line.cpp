#include "trials/seed_line.h"

#include <cstdlib>

#include "cli/console.h"
#include "cli/format.h"
#include "trials/scanning.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

struct SettingOption {
  Text option;
  Text variable;
  Text implied_value{};  // Empty if the option takes a value.
};

constexpr std::array<SettingOption, 9> setting_options{{
    {"--seed", variable::seed},
    {"--epoch", variable::epoch},
    {"--clock", variable::clock},
    {"--seed-format", variable::format},
    {"--root", variable::root},
    {"--scope", variable::scope},
    {"--skip", variable::skip},
    {"--rewind", variable::rewind, "1"},
    {"--no-plugins", variable::plugins, "0"},
}};

// These belong to the command, which regress is given separately.
constexpr Text command_options = "--fixtures --http --ignore-field --replay-file --timeout";
constexpr Text command_switches = "-q --quiet --strict --prune --clock-log";

// The expansions that a replay line may have. `text` starts with $ or a backquote.
std::string take_expansion(Text& text) {
  if (consume(text, "${IFS#??}")) return "\n";
  Text rest = text;
  if (consume(rest, "$(printf '\\")) {
    const std::string digits(take_while(rest, is_digit));
    const auto byte = static_cast<char>(std::strtol(digits.c_str(), nullptr, 8));
    if (digits.size() == 3 && byte != 0 && consume(rest, "')")) {
      text = rest;
      return {byte};
    }
  } else if (consume(rest, "$")) {
    const bool has_brace = consume(rest, "{");
    const std::string name(take_while(rest, is_word_character));
    if (!name.empty() && (!has_brace || consume(rest, "}"))) {
      const char* value = std::getenv(name.c_str());
      if (value == nullptr) throw Refusal(format_text("the variable {:.60} is not set", name));
      text = rest;
      return value;
    }
  }
  throw Refusal(format_text("the shell expansion at '{}' is not supported. Write its value",
                            escape_text(truncate_text(text, 40))));
}

// Up to a blank, with quotes taken off as a shell would.
std::string take_word(Text& text) {
  std::string word;
  char quote = 0;
  while (!text.empty() && (quote != 0 || !is_one_of(text[0], " \t"))) {
    const char c = text[0];
    if (quote != '\'' &&
        (c == '`' || (c == '$' && text.size() > 1 && !is_one_of(text[1], " \"")))) {
      word += take_expansion(text);
      continue;
    }
    text.remove_prefix(1);
    if (quote != 0 ? c == quote : is_one_of(c, "'\"")) {
      quote = quote != 0 ? '\0' : c;
    } else if (c == '\\' && quote == 0 && text.empty()) {
      throw Refusal("it ends in a backslash. Put all of its settings on one line");
    } else if (c == '\\' && quote != '\'' && !text.empty() &&
               (quote == 0 || is_one_of(text[0], "\\\"$`"))) {
      word += text[0];
      text.remove_prefix(1);
    } else {
      word += c;
    }
  }
  if (quote != 0) throw Refusal(format_text("the quote {} is not closed", quote));
  text = trim(text);
  return word;
}

class SeedLineParser {
 public:
  SeedLineParser(Text line, Pin defaults) : rest_(line), pin_(std::move(defaults)) {}

  Trial parse() {
    while (has_word()) {
      const std::string word = take_word(rest_);
      if (base_name(word) == "seedpin" && !contains(word, "=")) {
        parse_options();
        rest_ = {};
      } else {
        parse_assignment(word);
      }
    }
    if (!has_seed_) throw Refusal("it has no TEST_SEED");
    consume(rest_, "#");
    return {.pin = pin_, .occasion = std::string(trim(rest_))};
  }

 private:
  bool has_word() const { return !rest_.empty() && !rest_.starts_with('#'); }

  // Blanks around the equals sign are accepted.
  void parse_assignment(std::string word) {
    if (consume(rest_, "=")) word += '=', rest_ = trim(rest_);
    const Text next_word = rest_.substr(0, rest_.find_first_of(" \t"));
    if (word.ends_with('=') && has_word() && !contains(next_word, "=") &&
        base_name(next_word) != "seedpin") {
      word += take_word(rest_);
    }
    if (!contains(word, "=")) {
      throw Refusal(
          format_text("expected NAME=value, as in TEST_SEED=7, not '{:.60}'", escape_text(word)));
    }
    const auto [name, value] = split_at(word, "=");
    assign(name, std::string(value));
  }

  // From the subcommand up to the command.
  void parse_options() {
    if (!has_word()) return;
    if (const std::string subcommand = take_word(rest_);
        !is_among(subcommand, "run explain check trace")) {
      throw Refusal(
          format_text("expected seedpin run, not seedpin {:.60}", escape_text(subcommand)));
    }
    Words skip_lists;
    while (has_word()) {
      const std::string word = take_word(rest_);
      if (word == "--" || !word.starts_with('-')) return;
      const Text name = split_at(word, "=").first;
      const auto* option = std::ranges::find(setting_options, name, &SettingOption::option);
      if (is_among(name, command_options)) {
        take_option_value(word);
      } else if (option == setting_options.end()) {
        if (is_among(word, command_switches)) continue;
        throw Refusal(format_text("'{:.60}' is not an option of seedpin run", escape_text(word)));
      } else if (name == "--skip") {
        skip_lists.push_back(take_option_value(word));
        assign(option->variable, join_strings(skip_lists, ","));
      } else if (option->implied_value.empty()) {
        assign(option->variable, take_option_value(word));
      } else if (name == word) {
        assign(option->variable, std::string(option->implied_value));
      } else {
        throw Refusal(format_text("{} takes no value", name));
      }
    }
  }

  std::string take_option_value(Text word) {
    if (contains(word, "=")) return std::string(split_at(word, "=").second);
    if (!has_word() || rest_.starts_with("--")) {
      throw Refusal(format_text("{} needs a value", word));
    }
    return take_word(rest_);
  }

  void assign(Text name, const std::string& value) {
    const auto is = [&](Text known) { return same_letters(name, known); };
    if (is(variable::seed)) {
      pin_.seed = checked(name, value, parse_seed);
      has_seed_ = true;
    } else if (is(variable::epoch)) {
      pin_.epoch = checked(name, value, parse_epoch);
    } else if (is(variable::clock)) {
      pin_.clock = checked(name, value, parse_clock_mode);
    } else if (is(variable::format)) {
      pin_.format = checked(name, value, parse_seed_format);
    } else if (is(variable::rewind)) {
      pin_.rewind = checked(name, value, parse_switch);
    } else if (is(variable::plugins)) {
      pin_.plugins = checked(name, value, parse_switch);
    } else if (is(variable::scope)) {
      pin_.scope = value;
    } else if (is(variable::skip)) {
      pin_.skip = checked(name, value, parse_skip_list);
    } else if (is("TZ")) {
      pin_.zone = value.empty() ? "UTC" : value;
    } else if (!is(variable::root)) {
      throw Refusal(format_text("'{:.60}' is not one of seedpin's variables", escape_text(name)));
    }
  }

  Text rest_;
  Pin pin_;
  bool has_seed_ = false;
};

}  // namespace

Trial parse_seed_line(Text line, Pin defaults) {
  return SeedLineParser(line, std::move(defaults)).parse();
}

std::string format_seed_line(const Pin& pin) {
  const std::string line = command_line(pin.variables(), {});
  std::string result;
  for (Text rest = line; !rest.empty();) {
    const size_t size = measure_printable_character(rest);
    // command_line has put such a byte inside single quotes.
    result +=
        size > 0 ? rest.substr(0, size)
                 : format_text(R"x('"$(printf '\{:03o}')"')x", static_cast<unsigned char>(rest[0]));
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  return result;
}

}  // namespace seedpin
