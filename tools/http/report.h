// What a run is told when it ends.
#pragma once

#include <set>

#include "cli/console.h"
#include "cli/fixture_channel.h"

namespace seedpin::http {

class Report {
 public:
  // A text may have several lines. One that was already added is dropped.
  void add(Tag tag, const std::string& text) {
    has_failure_ |= tag == Tag::failure;
    if (!seen_.insert(text).second) return;
    if (tag != Tag::note && ++complaints_ > most_complaints) return;
    for (Text rest = text, line; !(line = next_item(rest, "\n")).empty();) {
      lines_.push_back({tag, std::string(line)});
    }
  }

  bool has_failure() const { return has_failure_; }
  bool is_full() const { return complaints_ >= most_complaints; }

  Message message() const {
    Message lines = lines_;
    if (complaints_ > most_complaints) {
      lines.push_back({has_failure_ ? Tag::failure : Tag::warning,
                       "and " + counted(complaints_ - most_complaints, "more problem")});
    }
    return lines;
  }

 private:
  static constexpr size_t most_complaints = 20;

  Message lines_;
  std::set<std::string> seen_;
  size_t complaints_ = 0;
  bool has_failure_ = false;
};

}  // namespace seedpin::http
