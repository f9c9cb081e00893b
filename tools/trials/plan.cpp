#include "trials/plan.h"

#include "cli/format.h"
#include "core/generator.h"
#include "trials/aims.h"

namespace seedpin {
namespace {

constexpr uint64_t below_day = 1'000'000'000;
constexpr Nanos hour_length = 3600 * second;
constexpr Nanos day_length = 24 * hour_length;
// Every kind of awkward date occurs between 1970 and this.
constexpr Nanos earliest_origin = 3653 * day_length;

std::optional<Nanos> noon_in(uint64_t seed) {
  const Parsed<Nanos> noon = parse_epoch(format_text("{}T12:00Z", seed / below_day));
  return noon.problem.empty() ? std::optional(noon.value) : std::nullopt;
}

}  // namespace

uint64_t with_day(uint64_t seed, Nanos today) {
  if (noon_in(seed)) return seed;
  std::string date = iso_time(today).substr(0, Text("YYYY-MM-DD").size());
  std::erase(date, '-');
  return std::stoull(date) * below_day + seed % below_day;
}

Nanos get_ordinary_epoch(uint64_t hunt_seed) {
  const Nanos today = round_down(get_real_time(), day_length) + day_length / 2;
  return std::max<Nanos>(std::min(noon_in(hunt_seed).value_or(today), today) - 2 * day_length, 0);
}

uint64_t nth_seed(uint64_t series, uint64_t number) {
  const Key key = root_key(series);
  return static_cast<uint32_t>(key.low + number * (key.high | 1));
}

Plan::Plan(uint64_t hunt_seed, Pin ordinary, bool has_epoch, Variety variety)
    : hunt_seed_(hunt_seed),
      ordinary_(std::move(ordinary)),
      has_epoch_(has_epoch),
      variety_(variety),
      origin_(get_ordinary_epoch(hunt_seed)) {
  if (!has_epoch) ordinary_.epoch = origin_;
  origin_ = variety.direction == Direction::future
                ? ordinary_.epoch
                : std::max(std::min(origin_, ordinary_.epoch), earliest_origin);
  zones_ = variety.zone ? awkward_zones() : std::vector{ordinary_.zone};
  // In UTC, local midnight and midnight in UTC are one boundary.
  if (variety.zone) zones_.insert(zones_.begin(), "UTC");
  if (!variety.date) return;
  for (const std::string& zone : zones_) {
    calendars_.push_back(awkward_times(origin_, variety.direction, zone));
  }
}

void Plan::learn(const Result& baseline) {
  // A run that fails may stop short.
  if (has_seen_pass_) return;
  aims_ = aims_in(*baseline.log, baseline.trial.pin.epoch, root_key(hunt_seed_));
  has_seen_pass_ = !baseline.failed();
}

// Through the first zone that has daylight saving, then through all zones at once.
const Occasion& Plan::nth(std::vector<Occasion> Calendar::* list, uint64_t n) const {
  const std::vector<Occasion>& first = calendars_[std::min<size_t>(1, zones_.size() - 1)].*list;
  if (n < first.size()) return first[n];
  n -= first.size();
  const std::vector<Occasion>& other = calendars_[n % zones_.size()].*list;
  return other[(n / zones_.size() + n % zones_.size() * 3) % other.size()];
}

void Plan::aim(Trial& trial, const Occasion& boundary, uint64_t n) const {
  trial.pin.zone = boundary.zone;
  trial.pin.epoch = boundary.time - std::min(aims_[n % aims_.size()], boundary.time);
  trial.occasion = boundary.name + " between two clock readings";
}

// In turn: New Year aimed, a day, another boundary aimed, New Year aimed, an ordinary time.
Trial Plan::trial(uint64_t number) const {
  Trial trial{ordinary_, number};
  if (variety_.seed) trial.pin.seed = nth_seed(hunt_seed_, number);
  const uint64_t lot = stream_word(root_key(hunt_seed_), number);
  if (number <= baselines) {
    if (!variety_.date) return trial;
    trial.tracing = keep_events;
    // In ascending order, and at other times than those of the day's other hunts.
    const Nanos offset = static_cast<Nanos>(baselines - number) * 2 * hour_length +
                         static_cast<Nanos>(lot % 3600) * second;
    if (!has_epoch_) trial.pin.epoch -= std::min(offset, trial.pin.epoch);
    return trial;
  }
  const uint64_t round = (number - baselines - 1) / 5;
  const uint64_t step = (number - baselines - 1) % 5;
  if (!variety_.date) {
    trial.pin.zone = zones_[number % zones_.size()];
  } else if (step == 1 || (step != 4 && aims_.empty())) {
    const Occasion& edge_case = nth(&Calendar::days, aims_.empty() ? round * 4 + step : round);
    trial.pin.zone = edge_case.zone;
    trial.pin.epoch = edge_case.time;
    trial.occasion = edge_case.name;
  } else if (step == 4) {
    trial.pin.zone = zones_[round % zones_.size()];
    trial.pin.epoch = origin_ + std::to_underlying(variety_.direction) * millisecond *
                                    static_cast<Nanos>(lot % (31 * 86'400'000ULL));
  } else if (const uint64_t n = round * 2 + step / 3; step != 2 && n < 2 * aims_.size()) {
    aim(trial, calendars_[0].boundaries[0], n);
  } else {
    // The first aims are the most promising, so they meet more of the boundaries.
    aim(trial, nth(&Calendar::boundaries, step == 2 ? round : lot >> 32), lot % (1 + round / 4));
  }
  return trial;
}

}  // namespace seedpin
