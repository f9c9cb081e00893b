// Feeds every parser of ours. The input's first byte picks one.
#include <cstdlib>
#include <vector>

#include "core/class_file.h"
#include "core/go_functions.h"
#include "core/handoff.h"
#include "http/fixture.h"
#include "http/identity.h"
#include "os/linux/elf.h"
#include "os/macos/mach_o.h"
#include "trials/excerpt.h"
#include "trials/noise.h"
#include "trials/seed_list.h"
#include "trials/utf8.h"
#include "unit/memory_file.h"

using namespace seedpin;

namespace {

void settings(Text text) {
  parse_seed(text);
  parse_duration(text);
  read_handoff(text);
  const auto [epoch, problem] = parse_epoch(text);
  if (problem.empty() && parse_epoch(iso_time(epoch)).value != epoch) std::abort();
}

void executable(Text text) {
  const MemoryFile file{text};
  const FileHead head(file);
  shebang_in(head.text());
  os::obstacle_in_elf(head, "program");
  os::mach_o::obstacle_in(head, true);
}

void go_table(Text text) {
  const GoFunctions functions(text);
  for (uint32_t index = 0; index < functions.size(); ++index) {
    functions.containing(functions.at(index).offset);
    std::ignore = functions.name_onwards(index).find('\0');
  }
}

void java_class(Text text) {
  using namespace class_file;
  constexpr std::array methods{Method{"seed", "()J"}};
  constexpr std::array redirects{Redirect{"a", "()J", Redirect::call(0)}};
  std::vector<uint8_t> out(text.size() + spare_room);
  redirect_calls({reinterpret_cast<const uint8_t*>(text.data()), text.size()}, redirects,
                 {"Natives", methods}, out);
}

void fixture(Text text) {
  try {
    http::format_fixture(http::parse_fixture(text));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // This is how invalid input is rejected. Any other exception is a bug.
  }
}

void request(Text text) {
  const auto [target, rest] = split_at(text, "\n");
  const auto [type, body] = split_at(rest, "\n");
  http::Secrets secrets;
  http::identify(
      "API",
      {"POST", std::string(target), {{"content-type", std::string(type)}}, std::string(body)}, {},
      secrets);
}

void output(Text text) {
  find_excerpt(text).get_signature();
  const std::string escaped = escape_text(NoiseFilter{}.normalize_line(text));
  if (escape_text(escaped) != escaped) std::abort();
}

void seed_list(Text text) { parse_seed_list(text, {}); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::array parsers{settings,   seed_list, executable, go_table,
                               java_class, fixture,   request,    output};
  if (size > 0) {
    parsers[data[0] % parsers.size()]({reinterpret_cast<const char*>(data) + 1, size - 1});
  }
  return 0;
}
