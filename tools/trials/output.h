// Captures a trial's output in bounded memory, and reads it back by lines.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "core/text.h"

namespace seedpin {

// A file without a name, for output that must be kept whole. Each method throws Refusal.
class SpoolFile {
 public:
  SpoolFile();

  void append(Text text);
  void seek_to_start() const;
  // Without its newline, and valid until the next call. A line over 1 MiB comes in pieces.
  std::optional<Text> read_line();

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, std::fclose};
  uint64_t size_ = 0;
  std::string line_;
};

// Keeps the start and the end of the output, with its secrets redacted.
class OutputBuffer {
 public:
  void append(Text text);
  std::string get_text() const;

 private:
  std::string head_;
  std::string tail_;
  bool is_truncated_ = false;
};

// TMPDIR or /tmp, without a trailing slash.
std::string get_temporary_directory();

// Removes the first line from `text`, and returns it without its newline.
Text take_line(Text& text);

// Removes terminal escape sequences and carriage returns.
std::string strip_escapes(Text line);

}  // namespace seedpin
