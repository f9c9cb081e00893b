#include "state/tracing.h"

#include "clock/clock.h"
#include "core/generator.h"
#include "state/process.h"
#include "state/thread.h"
#include "trace/stacks.h"

namespace seedpin::tracing {

constinit thread_local Role role;

namespace {

void take_role(Text scope) {
  static constinit std::atomic<uint32_t> threads = 0;
  if (role.thread_number == 0 && !thread.is_main) role.thread_number = ++threads;
  role.key = thread.key.low;
  role.ordinals = {};
  role.actor = process.trace->actors.add([&](Actor& actor) {
    actor.key = role.key;
    actor.pid = process.pid;
    actor.thread = thread.is_main ? 0 : role.thread_number;
    actor.is_interpreter = !process.family.text().empty();
    actor.program << process.name.text();
    actor.scope << scope;
  });
}

class Occurrence {
 public:
  explicit Occurrence(EventKind kind) : kind_(kind) {
    if (role.key != thread.key.low) take_role({});
    ordinal_ = role.ordinals[static_cast<size_t>(kind)]++;
  }

  bool is_altered() const { return process.trace->alteration.covers(kind_, role.key, ordinal_); }
  Key other_key() const {
    return derive({role.key, process.trace->alteration.salt}, Label::bytes, ordinal_);
  }

  void log(uint64_t value, size_t size = 0) const {
    TraceLog& log = *process.trace;
    if (!log.keeps_events) return;
    const uint32_t stack = stacks::current(log);
    ++log.stacks[stack].counts[static_cast<size_t>(kind_)];
    log.events.add([&](Event& event) {
      event = {value, static_cast<uint32_t>(size), ordinal_, role.actor, stack, kind_};
    });
  }

 private:
  EventKind kind_;
  uint32_t ordinal_ = 0;
};

}  // namespace

uint64_t drew_number(uint64_t value, unsigned bits) {
  const Occurrence draw(EventKind::draw);
  if (draw.is_altered()) value = stream_word(draw.other_key(), 0) >> (64 - bits);
  draw.log(value);
  return value;
}

void drew_bytes(void* buffer, size_t size) {
  if (size == 0) return;
  const Occurrence draw(EventKind::draw);
  if (draw.is_altered()) stream_bytes(draw.other_key(), 0, buffer, size);
  uint64_t start = 0;
  std::memcpy(&start, buffer, std::min(size, sizeof start));
  draw.log(start, size);
}

// The shift stays with the process's clock until its next reading, so deadlines keep their length.
Nanos read_clock(Nanos time) {
  const Occurrence reading(EventKind::reading);
  const Nanos digits = (clock::get_date_offset() % tick + tick) % tick;
  const Nanos offset = digits + (reading.is_altered() ? process.trace->alteration.shift : 0);
  time += offset - clock::get_date_offset();
  clock::set_date_offset(offset);
  reading.log(time);
  return time;
}

void entered_scope(Text name) { take_role(name); }

}  // namespace seedpin::tracing
