// What a process tells the program that it starts, in one environment variable.
#pragma once

#include <cstdint>
#include <optional>

#include "core/identity.h"
#include "core/run/run_state.h"
#include "core/settings.h"

namespace seedpin {

struct Handoff {
  Settings settings;
  RunAddress supervisor;
  RunAddress run;
  Origin origin;
  Key lineage;         // An origin that is unique without the run's claims.
  uint64_t scope = 0;  // The hash of the SEEDPIN_SCOPE that `origin` already reflects.
  Nanos wall_at_zero = 0;
  Nanos advanced = 0;
  Nanos time = 0;
  Nanos deferred_step = 0;
  Ticket ticket = 0;
  bool skipped = false;
  bool hides_preload = false;
  bool may_hold_public_socket = false;
  // A program that seedpin cannot enter passes the variable on as it found it, maybe many times.
  bool relayed = false;
  Text root;
  Text skip_list;
};

// The variable's value is this, then the root, then the skip list.
FixedText<512> spell_numbers(Handoff handoff);
std::optional<Handoff> read_handoff(Text text);
void mark_as_relayed(char* text, bool skipped);

FixedText<64> spell(const RunAddress& address);
std::optional<RunAddress> read_run_address(Text text);

}  // namespace seedpin
