#include "trials/events.h"

#include "cli/console.h"
#include "cli/format.h"
#include "cli/replay.h"
#include "trials/calendar.h"

namespace seedpin {

std::vector<const Event*> events_of(const TraceLog& log, EventKind kind) {
  std::vector<const Event*> events;
  for (const Event& event : log.events.all()) {
    if (event.kind == kind && event.actor != 0) events.push_back(&event);
  }
  return events;
}

Text name_of(EventKind kind) { return kind == EventKind::draw ? "draw" : "clock reading"; }

std::string StackLine::text() const {
  if (module.empty()) return "(generated code)";
  const std::string relative = from_here(place.file);
  const std::string where =
      place.line == 0
          ? format_text("in {}+{:#x}", base_name(module), offset)
          : format_text("at {}:{}", relative.starts_with("../../") ? place.file : relative,
                        place.line);
  return printable(place.function.empty() ? where : place.function + ' ' + where);
}

std::string Narrator::value(const Event& event) const {
  if (event.kind == EventKind::reading) return local_time(static_cast<Nanos>(event.value), zone_);
  if (event.size == 0) return format_text("the number {}", event.value);
  std::string text =
      format_text("{}, {}", counted(event.size, "byte"), event.size > 8 ? "starting " : "");
  for (uint32_t i = 0; i < std::min(event.size, 8U); ++i) {
    text += format_text("{:02x}", event.value >> (8 * i) & 0xFF);
  }
  return text;
}

std::string Narrator::actor(const Event& event) const {
  const Actor& who = log_.actors[event.actor];
  std::string text =
      format_text("{}, {}", who.program.text(),
                  who.thread == 0 ? "main thread" : format_text("thread {}", who.thread));
  if (!who.scope.text().empty()) text += format_text(", scope '{}'", who.scope.text());
  return printable(text);
}

std::vector<StackLine> Narrator::stack(uint32_t index) {
  std::vector<StackLine> lines;
  const Stack& entry = log_.stacks[index];
  for (const auto [module, offset] :
       std::span(entry.frames).first(std::min<size_t>(entry.depth, Stack::deepest))) {
    const std::string path(log_.modules[module].text());
    for (os::SourcePlace& place : modules_.try_emplace(module, path).first->second.at(offset)) {
      lines.push_back({std::move(place), path, offset});
    }
    if (lines.back().place.function == "main") break;
  }
  return lines;
}

void Narrator::tell_stack(uint32_t index, size_t most_lines) {
  const std::vector<StackLine> lines = stack(index);
  for (const StackLine& line : std::span(lines).first(std::min(lines.size(), most_lines))) {
    say_verbatim("    " + line.text());
  }
  if (lines.empty()) {
    say_verbatim(
        "    (no stack: a Go or static program, too early in the process, or libunwind is "
        "missing)");
  }
}

void Narrator::tell(const std::string& heading, const Event& event) {
  say(Tone::failure, format_text("{}: {}", heading, value(event)));
  say_verbatim(
      format_text("  in {} ({} {} there)", actor(event), name_of(event.kind), event.ordinal + 1));
  // An interpreter's own frames say little about the program that it runs.
  tell_stack(event.stack, log_.actors[event.actor].is_interpreter ? 3 : Stack::deepest);
}

}  // namespace seedpin
