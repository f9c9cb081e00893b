#include "trials/utf8.h"

#include <bit>

#include "cli/format.h"
#include "cli/secrets.h"

namespace seedpin {
namespace {

bool is_continuation_byte(unsigned char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

size_t measure_printable_character(Text text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t size = std::countl_one(lead);
  if (size == 0) return lead >= ' ' && lead != 0x7F ? 1 : 0;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  uint32_t code_point = lead & (0x7FU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (!is_continuation_byte(byte)) return 0;
    code_point = code_point << 6 | (byte & 0x3FU);
  }
  // By size. Lower values are overlong encodings, or the C1 controls.
  constexpr std::array<uint32_t, 3> minimums{0xA0, 0x800, 0x10000};
  const bool is_excluded = (code_point >= 0xD800 && code_point <= 0xDFFF) ||
                           (code_point | 1) == 0xFFFF || (code_point | 1) == 0x2029;
  return code_point >= minimums[size - 2] && code_point <= 0x10FFFF && !is_excluded ? size : 0;
}

std::string escape_text(Text text) {
  const std::string redacted = redact_secrets(text);
  std::string result;
  for (Text rest = redacted; !rest.empty();) {
    const size_t size = measure_printable_character(rest);
    result += size > 0 ? rest.substr(0, size)
                       : format_text("\\x{:02x}", static_cast<unsigned char>(rest[0]));
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  return result;
}

Text truncate_text(Text text, size_t max_size) {
  if (text.size() <= max_size) return text;
  size_t size = max_size;
  while (size > 0 && max_size - size < 3 && is_continuation_byte(text[size])) --size;
  return text.substr(0, size);
}

}  // namespace seedpin
