#include "trials/reports.h"

#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "cli/format.h"
#include "cli/secrets.h"
#include "trials/events.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Words redact_words(Words words) {
  for (std::string& word : words) word = redact_secrets(word);
  return words;
}

// Seeds and times are strings, since JavaScript's numbers cannot hold them.
Json described(const Failure& failure, const Engine& engine) {
  const Trial& trial = failure.trial;
  return {{"run", trial.number},
          {"seed", std::to_string(trial.pin.seed)},
          {"epoch", unix_seconds(trial.pin.epoch)},
          {"zone", trial.pin.zone},
          {"occasion", redact_secrets(trial.occasion)},
          {"ending", failure.ending},
          {"log", redact_secrets(failure.log)},
          {"replay", engine.line_for(trial)}};
}

Json described(const Stack& stack, const std::vector<StackLine>& lines) {
  Json frames = Json::array();
  for (const auto& [place, module, offset] : lines) {
    frames.push_back({{"function", place.function},
                      {"file", place.file},
                      {"line", place.line},
                      {"module", module},
                      {"offset", offset}});
  }
  return {
      {"draws", stack.counts[0].load()}, {"readings", stack.counts[1].load()}, {"frames", frames}};
}

}  // namespace

ReportFile::ReportFile(const std::string& path) : path_(path) {
  if (path.empty() || is_standard_output()) return;
  // An earlier report stays until there is a new one.
  file_.open(path, std::ios::app);
  if (!file_) {
    throw Refusal(format_text("cannot write {}: {}", printable(path), std::strerror(errno)));
  }
}

void ReportFile::fill(const std::function<void(std::ostream&)>& write) {
  if (path_.empty()) return;
  if (!is_standard_output()) {
    // A trial may have removed the directory, as `make clean` does.
    std::error_code error;
    std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), error);
    file_ = std::ofstream(path_);
  }
  std::ostream& out = is_standard_output() ? std::cout : file_;
  write(out);
  if (out.flush()) return;
  throw Refusal(format_text("cannot write {}: {}",
                            is_standard_output() ? "to standard output" : printable(path_),
                            std::strerror(errno)));
}

void write_json(std::ostream& out, const Findings& findings, const Summary& summary) {
  Json report{{"command", redact_words(findings.engine().replay().command)},
              {"verdict", summary.verdict}};
  if (summary.seed) report["seed"] = std::to_string(*summary.seed);
  report["runs"] = findings.runs();
  report["passed"] = findings.passes();
  if (summary.pass_rate_interval) report["pass_rate_interval"] = *summary.pass_rate_interval;
  if (!summary.errors.empty()) report["errors"] = redact_words(summary.errors);
  Json& list = report["findings"] = Json::array();
  for (const Finding& finding : findings.all()) {
    Json entry{{"excerpt", finding.excerpt.get_lines()},
               {"hang", finding.is_hang},
               {"replays", finding.replays ? Json(*finding.replays) : Json()}};
    for (const Failure& failure : finding.failures) {
      entry["failures"].push_back(described(failure, findings.engine()));
    }
    list.push_back(std::move(entry));
  }
  out << text_of(report, 2) << '\n';
}

// A case for each finding, and one for all the runs that passed.
void write_junit(std::ostream& out, const Findings& findings, const Summary& summary) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const std::string command = escape_text(command_line({}, findings.engine().replay().command));
  suite.append_attribute("name") =
      ("seedpin " + findings.subcommand() + ": " + summary.verdict).c_str();
  suite.append_attribute("tests") =
      findings.all().size() + summary.errors.size() + (findings.passes() > 0 ? 1 : 0);
  suite.append_attribute("failures") = findings.all().size();
  suite.append_attribute("errors") = summary.errors.size();
  const auto add_case = [&](const std::string& name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = command.c_str();
    test.append_attribute("name") = name.c_str();
    return test;
  };
  if (findings.passes() > 0) {
    add_case("runs that passed").append_child("system-out").text() =
        counted(findings.passes(), "run").c_str();
  }
  for (const Finding& finding : findings.all()) {
    const Failure& first = finding.failures[0];
    pugi::xml_node failure =
        add_case(format_text("run {}", first.trial.number)).append_child("failure");
    failure.append_attribute("message") = first.ending.c_str();
    Words lines = finding.excerpt.get_lines();
    for (const Failure& one : finding.failures) {
      lines.push_back(findings.engine().line_for(one.trial));
    }
    std::ranges::transform(lines, lines.begin(), escape_text);
    failure.text() = join_strings(lines, "\n").c_str();
  }
  for (size_t index = 0; index < summary.errors.size(); ++index) {
    add_case(format_text("error {}", index + 1)).append_child("error").append_attribute("message") =
        escape_text(summary.errors[index]).c_str();
  }
  document.save(out, "  ");
}

// Event by event, since there may be millions.
void write_json(std::ostream& out, const TraceLog& log, const std::string& zone) {
  Narrator narrator(log, zone);
  out << "{\"dropped_events\":" << log.events.dropped() << ",\n\"stacks\":[";
  for (uint32_t index = 0; index <= log.stacks.all().size(); ++index) {
    out << (index == 0 ? "\n" : ",\n")
        << text_of(described(log.stacks[index], narrator.stack(index)));
  }
  const char* separator = "\n";
  out << "],\n\"events\":[";
  for (const Event& event : log.events.all()) {
    const Actor& actor = log.actors[event.actor];
    const bool is_draw = event.kind == EventKind::draw;
    out << std::exchange(separator, ",\n")
        << text_of({{"kind", is_draw ? "draw" : "reading"},
                    {"value", is_draw ? narrator.value(event)
                                      : unix_seconds(static_cast<Nanos>(event.value))},
                    {"program", redact_secrets(actor.program.text())},
                    {"pid", actor.pid},
                    {"thread", actor.thread},
                    {"scope", redact_secrets(actor.scope.text())},
                    {"stack", event.stack}});
  }
  out << "]}\n";
}

}  // namespace seedpin
