// What a run could not pin, for `seedpin run` to report.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "core/keys.h"

namespace seedpin {

enum class Gap : uint8_t {
  skipped,
  static_program,
  go_runtime,
  other_libc,
  other_architecture,
  protected_program,
  setuid,
  cut_off,
  public_peer,
  real_time,
  external_server,
  own_generator,
  unknown_runner,
  stdio,
  claims_full,
  timers_full,
};

class Notes {
 public:
  struct Note {
    std::atomic<uint64_t> id = 0;
    std::atomic<bool> written = false;
    Gap gap{};
    FixedText<64> program;
  };

  // Each gap is kept once per program name.
  void add(Gap gap, Text program) {
    const uint64_t id = (hash(program) + static_cast<uint64_t>(gap) * 2) | 1;
    for (Note& note : notes_) {
      uint64_t seen = 0;
      if (note.id.compare_exchange_strong(seen, id)) {
        note.gap = gap;
        note.program << program;
        note.written = true;
        return;
      }
      if (seen == id) return;
    }
    overflowed_ = true;
  }

  const auto& all() const { return notes_; }
  bool overflowed() const { return overflowed_; }

 private:
  std::atomic<bool> overflowed_ = false;
  std::array<Note, 128> notes_{};
};

}  // namespace seedpin
