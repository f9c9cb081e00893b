#include "trials/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "cli/console.h"
#include "cli/format.h"
#include "cli/pin.h"
#include "cli/secrets.h"
#include "trials/scanning.h"

namespace seedpin {
namespace {

constexpr size_t kept_output_size = size_t{8} << 20;  // From each end.
constexpr size_t max_line_size = size_t{1} << 20;
constexpr uint64_t max_spool_size = uint64_t{4} << 30;

[[noreturn]] void refuse_spool(Text cause) {
  throw Refusal(format_text("cannot keep the command's output in a temporary file: {}", cause));
}

size_t get_max_secret_size() {
  size_t size = 0;
  for (const Secret& secret : get_environment_secrets()) size = std::max(size, secret.value.size());
  return size;
}

// A cut can leave a part of a secret, which is not recognised. So this drops the literal text
// within one secret's length of the cut, which is at the end or the start of `text`.
std::string redact_truncated(Text text, bool is_cut_at_end) {
  const size_t margin = std::min(get_max_secret_size(), text.size());
  const size_t first = is_cut_at_end ? 0 : margin;
  const size_t last = is_cut_at_end ? text.size() - margin : text.size();
  std::string result;
  size_t offset = 0;
  for (const auto& [segment, secret] : split_at_secrets(text, get_environment_secrets())) {
    const size_t start = std::clamp(offset, first, last);
    const size_t end = std::clamp(offset += segment.size(), first, last);
    if (start == end) continue;
    result += secret != nullptr ? redact_secrets(segment) : text.substr(start, end - start);
  }
  return result;
}

}  // namespace

SpoolFile::SpoolFile() {
  std::string path = get_temporary_directory() + "/seedpin-output-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) refuse_spool(std::strerror(errno));
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+"));
  if (!file_) refuse_spool(std::strerror(errno));
}

void SpoolFile::append(Text text) {
  size_ += text.size();
  if (size_ > max_spool_size) refuse_spool("it exceeds 4 GiB");
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0) {
    refuse_spool(std::strerror(errno));
  }
}

void SpoolFile::seek_to_start() const {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) refuse_spool(std::strerror(errno));
}

std::optional<Text> SpoolFile::read_line() {
  line_.clear();
  while (line_.size() < max_line_size) {
    const int c = getc_unlocked(file_.get());
    if (c == EOF && std::ferror(file_.get()) != 0) refuse_spool(std::strerror(errno));
    if (c == EOF && line_.empty()) return std::nullopt;
    if (c == EOF || c == '\n') break;
    line_ += static_cast<char>(c);
  }
  return line_;
}

void OutputBuffer::append(Text text) {
  const Text head = text.substr(0, kept_output_size - head_.size());
  head_ += head;
  tail_ += text.substr(head.size());
  if (tail_.size() <= 2 * kept_output_size) return;
  tail_.erase(0, tail_.size() - kept_output_size);
  is_truncated_ = true;
}

std::string OutputBuffer::get_text() const {
  if (!is_truncated_) return redact_secrets(head_ + tail_);
  return redact_truncated(head_, true) + "\n[seedpin: output was left out here]\n" +
         redact_truncated(tail_, false);
}

std::string get_temporary_directory() {
  std::string directory = environment_value("TMPDIR");
  directory.erase(directory.find_last_not_of('/') + 1);
  return directory.empty() ? "/tmp" : directory;
}

Text take_line(Text& text) {
  const auto [line, rest] = split_at(text, "\n");
  text = rest;
  return line;
}

std::string strip_escapes(Text line) {
  std::string result;
  while (!line.empty()) {
    result += take_while(line, [](char c) { return c != '\033' && c != '\r'; });
    if (consume(line, "\033[")) take_while(line, [](char c) { return c < '@'; });
    line.remove_prefix(std::min<size_t>(1, line.size()));
  }
  return result;
}

}  // namespace seedpin
