#include "cli/replay.h"

#include <sys/wait.h>

#include <cstring>
#include <functional>

#include "cli/console.h"
#include "cli/format.h"

namespace seedpin {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_processes_shown = 5;

Words split_words(Text rest) {
  Words words;
  while (!rest.empty()) {
    words.emplace_back(rest.substr(0, rest.find('\0')));
    rest.remove_prefix(std::min(words.back().size() + 1, rest.size()));
  }
  return words;
}

// Those of seedpin come first, since the user's shell has their variables.
std::vector<Secret> find_process_secrets(Text variables) {
  std::vector<Secret> secrets(get_environment_secrets().begin(), get_environment_secrets().end());
  for (const std::string& entry : split_words(variables)) {
    const auto [name, value] = split_at(entry, "=");
    std::ranges::move(find_variable_secrets(name, value), std::back_inserter(secrets));
  }
  return secrets;
}

void report_process(Replay replay, const ProcessRecord& record) {
  const Text text = record.words.text();
  const Words words = split_words(text.substr(0, record.variables_offset));
  if (words.size() < 2) return;
  const std::string subject =
      format_text("{} {}.", printable(record.name.text()), how_it_ended(record.wait_status));
  replay.pin.seed = record.seed;
  replay.pin.epoch = record.start_time;
  replay.pin.scope = spell(record.key).text();
  if (record.words.overflowed()) {
    say(Tone::failure,
        subject + " Its arguments are too long to show. To replay it alone, put them after:");
    replay.command.clear();
  } else {
    say(Tone::failure, subject + " Replay it alone with:");
    replay.command.assign(words.begin() + 1, words.end());
    const fs::path program = replay.command[0];
    if (record.program_in_project && program.is_absolute()) {
      replay.command[0] = "." / program.lexically_proximate(words[0]);
    }
  }
  if (const std::string folder = from_here(words[0]); folder != ".") {
    replay.command.insert(replay.command.begin(), {"env", "-C", folder});
  }
  const size_t offset = std::min<size_t>(record.variables_offset, text.size());
  say_verbatim(replay.line(find_process_secrets(text.substr(offset))));
}

}  // namespace

std::string from_here(const fs::path& path) {
  std::error_code error;
  return path.lexically_proximate(fs::current_path(error));
}

std::string how_it_ended(int wait_status) {
  if (!WIFSIGNALED(wait_status)) {
    return format_text("failed with status {}", WEXITSTATUS(wait_status));
  }
  return format_text("was killed by signal {} ({})", WTERMSIG(wait_status),
                     strsignal(WTERMSIG(wait_status)));
}

std::string Replay::line(std::span<const Secret> secrets) const {
  Pin portable = pin;
  if (!pin.root.empty()) portable.root = from_here(pin.root);
  // The same instant is another date elsewhere, so the line names the zone even if TZ does not.
  if (pin.zone.empty()) portable.zone = local_zone();
  Words words{seedpin, "run"};
  if (strict) words.emplace_back("--strict");
  std::ranges::copy(fixtures.words(), std::back_inserter(words));
  words.emplace_back("--");
  words.insert(words.end(), command.begin(), command.end());
  return command_line(portable.variables(), words, secrets);
}

void report_failure(const Replay& replay, int wait_status, const ProcessLog& processes) {
  say(Tone::failure,
      format_text("{}{}. Replay it with:", WIFSIGNALED(wait_status) ? "the command " : "",
                  how_it_ended(wait_status)));
  say_verbatim(replay.line());

  std::vector<const ProcessRecord*> failures;
  processes.for_each_failure([&](const ProcessRecord& record) { failures.push_back(&record); });
  const auto prefer = [&](auto predicate) {
    if (std::ranges::any_of(failures, predicate)) std::erase_if(failures, std::not_fn(predicate));
  };
  prefer([](const ProcessRecord* record) { return !is_skip(record->wait_status); });
  prefer([](const ProcessRecord* record) { return record->in_project(); });

  // The oldest failure with the most frequent status is omitted first, since a runner may use any
  // status to mean "skipped".
  const bool has_omitted = failures.size() > most_processes_shown;
  while (failures.size() > most_processes_shown) {
    failures.erase(std::ranges::max_element(failures, {}, [&](const ProcessRecord* record) {
      return std::ranges::count(failures, record->wait_status, &ProcessRecord::wait_status);
    }));
  }
  for (const ProcessRecord* record : failures) report_process(replay, *record);
  if (has_omitted) say(Tone::failure, "more processes failed before these.");
}

}  // namespace seedpin
