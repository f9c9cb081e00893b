#include <thread>

#include "cli/format.h"
#include "trials/commands.h"
#include "trials/events.h"
#include "trials/noise.h"
#include "trials/utf8.h"

namespace seedpin {
namespace {

bool is_test(const Actor& actor) {
  return actor.is_interpreter && contains(actor.scope.text(), "::");
}

// In a run whose tests have scopes, what the runner does around them may go as it likes.
bool has_tests(const TraceLog& log) { return std::ranges::any_of(log.actors.all(), is_test); }

// A runner prints its workers' results as they arrive, and may order files by their last duration.
bool has_unordered_tests(const TraceLog& log) {
  std::set<std::tuple<int32_t, uint32_t, Text>> sequences;
  for (const Actor& actor : log.actors.all()) {
    if (!is_test(actor)) continue;
    sequences.emplace(actor.pid, actor.thread, split_at(actor.scope.text(), "::").first);
  }
  return sequences.size() > 1;
}

struct LineDifference {
  uint64_t line_number = 0;
  std::array<std::string, 2> lines;
};

std::string describe_line(std::optional<Text> line) {
  if (!line) return "(the end)";
  return std::string(truncate_text(escape_text(strip_escapes(*line)), 300));
}

using Streams = std::map<uint64_t, std::map<uint32_t, const Event*>>;

Streams streams_of(const TraceLog& log, EventKind kind) {
  const bool skips_runner = has_tests(log);
  Streams streams;
  for (const Event* event : events_of(log, kind)) {
    const Actor& actor = log.actors[event->actor];
    if (skips_runner && actor.is_interpreter && !contains(actor.scope.text(), "::")) continue;
    streams[actor.key].emplace(event->ordinal, event);
  }
  return streams;
}

// The first of `own` that `other` lacks or has otherwise, with the other's if there is one.
std::pair<const Event*, const Event*> first_unlike(const Streams& own, const Streams& other) {
  std::pair<const Event*, const Event*> first{};
  for (const auto& [key, events] : own) {
    const auto stream = other.find(key);
    for (const auto& [ordinal, event] : events) {
      const bool has_twin = stream != other.end() && stream->second.contains(ordinal);
      const Event* twin = has_twin ? stream->second.at(ordinal) : nullptr;
      if (twin != nullptr && twin->value == event->value && twin->size == event->size) continue;
      if (first.first == nullptr || event < first.first) first = {event, twin};
      break;
    }
  }
  return first;
}

class Comparison {
 public:
  Comparison(const Result& first, const Result& other) : runs_{&first, &other} {}

  // Says what differs, if anything does.
  bool differs() {
    const bool in_ending = runs_[0]->wait_status != runs_[1]->wait_status;
    const std::optional<LineDifference> line = first_unlike_line();
    // A runner's tests start at whatever time their worker has reached, which is no fault by
    // itself.
    const bool times_count = !has_tests(*runs_[0]->log) || line || in_ending;
    const bool in_events =
        tell_events(EventKind::draw) || (times_count && tell_events(EventKind::reading));
    if (line) tell_line(*line);
    if (in_ending) {
      say(Tone::failure, format_text("run 1 {}, but run {} {}", runs_[0]->ending(), number(1),
                                     runs_[1]->ending()));
    }
    return in_events || line || in_ending;
  }

  bool has_same_times() const {
    return first_unlike(streams_of(*runs_[0]->log, EventKind::reading),
                        streams_of(*runs_[1]->log, EventKind::reading))
               .first == nullptr;
  }

  Text likely_cause() const {
    return cause_.empty() ? "something that seedpin does not pin: a pid, the monotonic clock, the "
                            "network, or a file that an earlier run left"
                          : cause_;
  }

 private:
  uint64_t number(size_t side) const { return runs_[side]->trial.number; }
  void suspect(Text cause) {
    if (cause_.empty()) cause_ = cause;
  }

  bool tell_events(EventKind kind) {
    // Past the log's end, the two would be cut at different places.
    if (runs_[0]->log->events.dropped() > 0) return false;
    const std::array streams{streams_of(*runs_[0]->log, kind), streams_of(*runs_[1]->log, kind)};
    for (const size_t side : {0, 1}) {
      const auto [event, twin] = first_unlike(streams[side], streams[1 - side]);
      if (event == nullptr) continue;
      const TraceLog& log = *runs_[side]->log;
      Narrator narrator(log, runs_[0]->trial.pin.zone);
      narrator.tell(
          format_text("the first {} that differs, in run {}", name_of(kind), number(side)), *event);
      say_verbatim(format_text("  in run {}: {}", number(1 - side),
                               twin != nullptr ? narrator.value(*twin) : "it did not happen"));
      if (kind == EventKind::reading) suspect_for_reading(log);
      if (log.actors[event->actor].thread != 0) suspect("thread scheduling");
      return true;
    }
    return false;
  }

  void suspect_for_reading(const TraceLog& log) {
    const Pin& pin = runs_[0]->trial.pin;
    if (pin.clock == ClockMode::flow) {
      suspect("--clock flow, under which timestamps follow real time");
    }
    if (has_tests(log)) {
      suspect("a test starts at the time that its worker has reached. Use one worker, or --rewind");
    }
    if (std::ranges::any_of(log.actors.all(), &Actor::thread)) suspect("thread scheduling");
  }

  NoiseFilter make_noise_filter() const {
    // Runners also print processor time and sums over workers, and round up.
    NoiseFilter filter{std::max(runs_[0]->duration, runs_[1]->duration) *
                           std::max(std::thread::hardware_concurrency(), 1U) +
                       2 * second};
    for (const Result* run : runs_) {
      for (const Actor& actor : run->log->actors.all()) filter.pids.insert(actor.pid);
    }
    return filter;
  }

  // Reads both outputs once. The sum of the lines' hashes is the same in any order.
  std::optional<LineDifference> first_unlike_line() {
    const NoiseFilter filter = make_noise_filter();
    for (const Result* run : runs_) run->spool->seek_to_start();
    std::optional<LineDifference> difference;
    std::array<uint64_t, 2> hash_sums{};
    for (uint64_t line_number = 1;; ++line_number) {
      const std::array lines{runs_[0]->spool->read_line(), runs_[1]->spool->read_line()};
      if (!lines[0] && !lines[1]) break;
      if (lines[0] == lines[1]) continue;
      std::array<std::string, 2> normalized;
      for (const size_t side : {0, 1}) {
        if (const std::optional<Text>& line = lines[side]) {
          normalized[side] = filter.normalize_line(*line) + '\n';
          hash_sums[side] += std::hash<std::string>{}(normalized[side]);
        }
      }
      if (difference || normalized[0] == normalized[1]) continue;
      difference = {line_number, {describe_line(lines[0]), describe_line(lines[1])}};
    }
    if (!difference || hash_sums[0] != hash_sums[1]) return difference;
    if (has_unordered_tests(*runs_[0]->log)) return std::nullopt;
    suspect("scheduling, since the same lines came in another order");
    return difference;
  }

  void tell_line(const LineDifference& difference) {
    say(Tone::failure, format_text("the output first differs in line {}", difference.line_number));
    for (const size_t side : {0, 1}) {
      say_verbatim(format_text("  in run {}: {}", number(side), difference.lines[side]));
      if (contains(difference.lines[side], "0x")) suspect("an address, which differs in each run");
    }
  }

  std::array<const Result*, 2> runs_;
  Text cause_;
};

}  // namespace

int check(Engine& engine, uint64_t runs, bool quiet) {
  const Pin& pin = engine.replay().pin;
  if (!quiet) say(Tone::plain, pin.banner());
  Trial trial{.pin = pin, .tracing = keep_events, .spools_output = true};
  const Result first = engine.run(trial);
  bool has_same_times = true;
  while (++trial.number <= runs) {
    const Result other = engine.run(trial);
    Comparison comparison(first, other);
    has_same_times &= comparison.has_same_times();
    if (!comparison.differs()) continue;
    const Text cause = engine.gaps().report() ? "what could not be pinned, as named above"
                                              : comparison.likely_cause();
    say(Tone::failure, format_text("it does not replay. The likely cause: {}", cause));
    return 1;
  }
  engine.gaps().report();
  if (first.log->events.dropped() > 0) {
    say(Tone::warning, "there were too many events to compare, so only the output was");
  } else if (!has_same_times) {
    say(Tone::warning, "the tests saw slightly different times, which did not change the result");
  }
  if (!quiet) {
    say(Tone::plain,
        format_text("it replays: in all {} runs it {}, with the same values and output", runs,
                    first.ending()));
  }
  return 0;
}

}  // namespace seedpin
