#include "core/handoff.h"

namespace seedpin {
namespace {

// Both directions walk the same list of fields, as decimal numbers that each end in a colon.
template <size_t Capacity>
struct Writer {
  template <class Field>
  void operator()(const Field& field) {
    text << static_cast<uint64_t>(field) << ":";
  }

  FixedText<Capacity> text;
};

struct Reader {
  template <class Field>
  void operator()(Field& field) {
    field = static_cast<Field>(take_number());
  }

  uint64_t take_number() {
    uint64_t number = 0;
    size_t size = 0;
    for (; size < text.size() && is_digit(text[size]); ++size) {
      number = number * 10 + static_cast<uint64_t>(text[size] - '0');
    }
    is_valid &= size > 0 && size < text.size() && text[size] == ':';
    text.remove_prefix(std::min(size + 1, text.size()));
    return number;
  }

  Text text;
  bool is_valid = true;
};

template <class Codec>
bool visit_version(Codec& codec) {
  uint32_t version = layout_version;
  codec(version);
  return version == layout_version;
}

template <class Codec, class Value>
void visit(Codec& codec, std::optional<Value>& field) {
  bool is_set = field.has_value();
  Value value = field.value_or(0);
  codec(is_set);
  codec(value);
  field = is_set ? std::optional(value) : std::nullopt;
}

template <class Codec>
void visit(Codec& codec, RunAddress& address) {
  codec(address.pid);
  codec(address.descriptor);
  codec(address.inode);
}

template <class Codec>
bool visit(Codec& codec, Handoff& handoff, size_t& root_size) {
  // First, so that they can be changed in place.
  codec(handoff.relayed);
  codec(handoff.skipped);
  if (!visit_version(codec)) return false;
  visit(codec, handoff.settings.seed);
  visit(codec, handoff.settings.epoch);
  visit(codec, handoff.supervisor);
  visit(codec, handoff.run);
  const auto each = [&](auto&... fields) { (codec(fields), ...); };
  each(handoff.settings.clock, handoff.settings.format, handoff.origin.key.low,
       handoff.origin.key.high, handoff.origin.counted, handoff.origin.is_private,
       handoff.lineage.low, handoff.lineage.high, handoff.scope, handoff.wall_at_zero,
       handoff.advanced, handoff.time, handoff.deferred_step, handoff.ticket, handoff.hides_preload,
       handoff.may_hold_public_socket, root_size);
  return true;
}

}  // namespace

FixedText<512> spell_numbers(Handoff handoff) {
  Writer<512> writer;
  size_t root_size = handoff.root.size();
  visit(writer, handoff, root_size);
  return writer.text;
}

std::optional<Handoff> read_handoff(Text text) {
  Reader reader{text};
  Handoff handoff;
  size_t root_size = 0;
  if (!visit(reader, handoff, root_size) || !reader.is_valid || root_size > reader.text.size()) {
    return std::nullopt;
  }
  handoff.root = reader.text.substr(0, root_size);
  handoff.skip_list = reader.text.substr(root_size);
  return handoff;
}

void mark_as_relayed(char* text, bool skipped) {
  text[0] = '1';
  text[2] = skipped ? '1' : '0';
}

FixedText<64> spell(const RunAddress& address) {
  Writer<64> writer;
  RunAddress fields = address;
  visit_version(writer);
  visit(writer, fields);
  return writer.text;
}

std::optional<RunAddress> read_run_address(Text text) {
  Reader reader{text};
  RunAddress address;
  if (!visit_version(reader)) return std::nullopt;
  visit(reader, address);
  return reader.is_valid ? std::optional(address) : std::nullopt;
}

}  // namespace seedpin
