#include "trials/bisection.h"

#include <map>

#include "trials/events.h"

namespace seedpin {
namespace {

constexpr size_t open_end = SIZE_MAX;
constexpr size_t most_tried_singly = 4;

// The first index from `low` at which `holds`, which it does at `high` and from there on.
template <class Test>
size_t first_that(size_t low, size_t high, Test holds) {
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    holds(middle) ? high = middle : low = middle + 1;
  }
  return low;
}

class Bisection {
 public:
  Bisection(Engine& engine, const Result& failure, const Change& change)
      : engine_(engine),
        failure_(failure),
        change_(change),
        events_(events_of(*failure.log, change.kind)) {}

  bool can_help() { return !events_.empty() && passes_with(0, open_end); }

  // From the end, since a change to an early event also moves the later ones.
  Culprits narrow() {
    const size_t first =
        first_that(1, events_.size(), [&](size_t from) { return !passes_with(from, open_end); }) -
        1;
    if (passes_with(first, first)) return {{events_[first]}, make_trial(first, first)};
    const size_t last =
        first_that(first + 1, events_.size(), [&](size_t to) { return passes_with(first, to); });
    // What follows the first may differ in number, once that is changed.
    if (last == events_.size()) return {{events_[first]}, make_trial(first, open_end)};
    // A stopwatch around the culprit must be moved with it, or not at all.
    for (size_t i = first + 1; i < last && last - first <= most_tried_singly + 1; ++i) {
      if (passes_with(i, i)) return {{events_[i]}, make_trial(i, i)};
    }
    return {{events_[first], events_[last]}, make_trial(first, last)};
  }

 private:
  std::map<uint64_t, Alteration::Range> ranges(size_t first, size_t last) const {
    std::map<uint64_t, Alteration::Range> by_key;
    const bool is_open = last == open_end;
    for (const Event* event : is_open ? std::span(events_).first(first)
                                      : std::span(events_).subspan(first, last - first + 1)) {
      const uint64_t key = failure_.log->actors[event->actor].key;
      Alteration::Range& range =
          by_key.try_emplace(key, Alteration::Range{key, event->ordinal}).first->second;
      if (is_open) range.first = event->ordinal + 1;
      range.last = is_open ? UINT32_MAX : event->ordinal;
    }
    return by_key;
  }

  Trial make_trial(size_t first, size_t last) const {
    Trial trial = failure_.trial;
    trial.tracing = [change = change_, is_open = last == open_end,
                     by_key = ranges(first, last)](TraceLog& log) {
      Alteration& alteration = log.alteration;
      alteration.kind = change.kind;
      alteration.salt = change.salt;
      alteration.shift = change.shift;
      alteration.covers_unlisted = is_open;
      for (const auto& [key, range] : by_key) {
        alteration.ranges[alteration.range_count++] = range;
      }
    };
    return trial;
  }

  bool passes_with(size_t first, size_t last) {
    return !engine_.run(make_trial(first, last)).failed();
  }

  Engine& engine_;
  const Result& failure_;
  Change change_;
  std::vector<const Event*> events_;
};

}  // namespace

Culprits find_culprits(Engine& engine, const Result& failure, const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (Bisection bisection(engine, failure, change); bisection.can_help()) {
      return bisection.narrow();
    }
  }
  return {};
}

}  // namespace seedpin
