#include "trials/excerpt.h"

#include <span>

#include "cli/secrets.h"
#include "trials/noise.h"
#include "trials/output.h"
#include "trials/scanning.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

constexpr int top_rank = 3;
constexpr size_t max_message_lines = 5;
constexpr size_t max_excerpt_line_size = 200;

// Each rank is a list of patterns, and a later rank takes precedence. In a pattern, ^ anchors the
// start, # matches digits and * matches any text.
using Patterns = std::initializer_list<Text>;

const std::array<Patterns, top_rank> test_patterns{{
    // These may name only a file or a program.
    {"^FAIL", "^#/# Test *Failed", "^#/# Test *Exception", "<<< FAILURE", "<<< ERROR"},
    {"^#) ", "^ERROR: test", "^Failure in ", " FAILED"},
    {"^FAILED *::",
     "^ERROR *::",
     "^FAIL * > ",
     "^--- FAIL: ",
     "^FAIL: ",
     "^ERROR: * (*.*)",
     "^not ok ",
     "^[  FAILED  ] ",
     "^test * ... FAILED",
     "^TEST CASE: ",
     "^✕ ",
     "^× ",
     "^✖ ",
     "^✗ ",
     "^● ",
     "^rspec ./",
     "Failed test '",
     " [X] ",
     "() ✘ ",
     "test_* [*.rb:#]:"},
}};

const std::array<Patterns, top_rank> message_patterns{{
    {"fail", "error", "assert", "panic", "exception", "expect", "fatal"},
    {"Error: ", "Error [", "Exception: ", "^panic: ", "_test.go:#: ", "^Expected", "^expected",
     "^got: ", "^error: "},
    {"^E  ", "AssertionError:", "AssertionError [", "AssertionFailedError", "Assertion * failed",
     "^Assertion failed", "^expect(*).", ":#: Failure", ":#: ERROR: ", ":#: FATAL ERROR: ",
     ":#: FAILED:", "panicked at ", "^Failure/Error: ", "Failed test ", "^Error Trace:"},
}};

// Passing tests, totals and headings, whatever else they contain.
const Patterns ignored_patterns{"^ok ",
                                "^✓",
                                "^✔",
                                "^PASS",
                                "^--- PASS",
                                "... ok",
                                " PASSED",
                                " 0 fail",
                                " 0 error",
                                "fail 0",
                                "^===",
                                "^----",
                                "^⎯",
                                "^FAILED (",
                                "^not ok * TODO",
                                "^✖ failing tests",
                                "^[ RUN ",
                                "^[       OK",
                                " [OK]",
                                "^test result: ",
                                "^● Console"};

// Stack frames and source listings, which end a message.
const Patterns frame_patterns{
    "^at ", "^❯", "^File \"", "^# |", "^#|", "^> #", "^note: run with", "^____", "^goroutine "};

// `piece` is a part of a pattern without ^ and *.
bool consume_piece(Text& text, Text piece) {
  Text rest = text;
  for (const char c : piece) {
    if (c == '#' && !take_while(rest, is_digit).empty()) continue;
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
  }
  text = rest;
  return true;
}

bool match_pattern(Text text, Text pattern) {
  if (consume(pattern, "^") && !consume_piece(text, next_item(pattern, "*"))) return false;
  for (Text piece; !(piece = next_item(pattern, "*")).empty();) {
    while (!consume_piece(text, piece)) {
      const size_t offset = text.find(piece[0], 1);
      if (offset == Text::npos) return false;
      text.remove_prefix(offset);
    }
  }
  return true;
}

bool match_any(Text line, Patterns patterns) {
  return std::ranges::any_of(patterns, [&](Text pattern) { return match_pattern(line, pattern); });
}

// From 1, or 0 if no pattern matches.
int get_rank(Text line, std::span<const Patterns> ranks) {
  for (auto rank = static_cast<int>(ranks.size()); rank > 0; --rank) {
    if (match_any(line, ranks[rank - 1])) return rank;
  }
  return 0;
}

// The lowest rank's words count in any case.
int get_message_rank(Text line) {
  if (const int rank = get_rank(line, message_patterns); rank > 0) return rank;
  std::string lower_case(line);
  std::ranges::transform(lower_case, lower_case.begin(), to_lower);
  return match_any(lower_case, message_patterns[0]) ? 1 : 0;
}

class ExcerptBuilder {
 public:
  void add_line(Text line) {
    last_line_ = line;
    const bool follows_test = std::exchange(follows_test_, false);
    const bool is_continuation = std::exchange(is_message_open_, false);
    // Runners that bracket each test's output print its message before its result.
    is_complete_ |= test_rank_ == top_rank && !excerpt_.message.empty() &&
                    match_any(line, {"^=== RUN ", "^[ RUN "});
    if (test_rank_ == 0 && match_any(line, {"^--- PASS", "^[       OK ]"})) {
      excerpt_.message.clear();
      message_score_ = 0;
    }
    if (is_complete_ || match_any(line, ignored_patterns)) return;
    const int test_rank = get_rank(line, test_patterns);
    if (test_rank > test_rank_) {
      test_rank_ = test_rank;
      excerpt_.test = line;
      follows_test_ = true;
    }
    if (match_any(line, frame_patterns) && test_rank == 0) return;
    const int rank = std::max(get_message_rank(line), follows_test ? 1 : 0);
    if (test_rank > 0 && rank < top_rank) return;
    // Unless it is an assertion, what precedes every failing test's name may be a passing test's
    // log.
    const int score = 2 * rank + (rank > 0 && rank < top_rank && test_rank_ > 0 ? 1 : 0);
    if (score > message_score_) {
      message_score_ = score;
      excerpt_.message.clear();
    } else if (!is_continuation || test_rank > 0) {
      return;
    }
    excerpt_.message.emplace_back(line);
    is_message_open_ = message_score_ >= 4 && excerpt_.message.size() < max_message_lines;
  }

  Excerpt get_excerpt() const {
    if (!excerpt_.test.empty() || !excerpt_.message.empty() || last_line_.empty()) return excerpt_;
    return {"", {last_line_}};
  }

 private:
  Excerpt excerpt_;
  std::string last_line_;
  int test_rank_ = 0;
  int message_score_ = 0;
  bool follows_test_ = false;
  bool is_message_open_ = false;
  bool is_complete_ = false;
};

}  // namespace

Words Excerpt::get_lines() const {
  Words lines = message;
  if (!test.empty() && !std::ranges::contains(lines, test)) lines.insert(lines.begin(), test);
  return lines;
}

std::string Excerpt::get_signature() const {
  const NoiseFilter filter;
  return remove_values(filter.normalize_line(test)) + '\n' +
         remove_values(filter.normalize_line(message.empty() ? "" : message[0]));
}

Excerpt find_excerpt(Text output) {
  ExcerptBuilder builder;
  while (!output.empty()) {
    const Text raw_line = take_line(output);
    std::string line = strip_escapes(raw_line);
    // An escape sequence may have split a secret.
    if (line.size() != raw_line.size()) line = redact_secrets(line);
    const Text text = truncate_text(trim(line), max_excerpt_line_size);
    if (!text.empty()) builder.add_line(text);
  }
  return builder.get_excerpt();
}

std::string remove_values(Text line) {
  std::string kept;
  while (!line.empty()) {
    const Text word = take_while(line, is_word_character);
    // test_2 is a name, and so is the line in file.c:12.
    const bool is_line =
        kept.size() > 1 && kept.ends_with(':') && is_ascii_letter(kept.rbegin()[1]);
    const bool is_value = std::ranges::any_of(word, is_digit) && !contains(word, "_") && !is_line;
    if (!is_value) kept += word;
    if (!word.empty()) continue;
    const char c = line[0];
    const size_t end = is_one_of(c, "'\"") ? line.find(c, 1) : Text::npos;
    line.remove_prefix(end == Text::npos ? 1 : end + 1);
    if (!is_one_of(c, "-. ")) kept += c;
  }
  return kept;
}

}  // namespace seedpin
