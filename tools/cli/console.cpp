#include "cli/console.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/format.h"
#include "cli/secrets.h"

namespace seedpin {
namespace {

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal() && (no_colour == nullptr || *no_colour == '\0');
}

Text colour_of(Tone tone) {
  if (tone == Tone::plain) return "2";
  return tone == Tone::warning ? "1;33" : "1;31";
}

}  // namespace

void say(Tone tone, const std::string& message) {
  say_verbatim(wants_colour() ? format_text("\033[{}mseedpin:\033[0m {}", colour_of(tone), message)
                              : "seedpin: " + message);
}

// A closed standard error is no reason to change how the run ends.
void say_verbatim(const std::string& line) {
  static_cast<void>(std::fputs((line + '\n').c_str(), stderr));
}

void tolerate_broken_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
  // exec resets a handler, but it would pass SIG_IGN on.
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    if (std::signal(signal, [](int) {}) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

bool is_terminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && terminal != Text("dumb");
}

std::string counted(uint64_t count, Text noun) {
  return format_text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string printable(Text text) {
  std::string result;
  for (const unsigned char c : redact_secrets(text)) {
    result +=
        c < ' ' || c == 0x7F ? format_text("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return result;
}

void refuse_value(Text name, Text value, Text problem) {
  throw Refusal(
      format_text("{} '{}' {}", name, printable(redact_secrets(value).substr(0, 100)), problem));
}

}  // namespace seedpin
