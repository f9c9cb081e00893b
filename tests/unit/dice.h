// Inputs for property tests, the same on every run.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

class Dice {
 public:
  uint64_t word() { return engine_(); }
  int64_t below(int64_t bound) {
    return static_cast<int64_t>(word() % static_cast<uint64_t>(bound));
  }

  std::string text(std::string_view alphabet, int64_t longest) {
    std::string result(below(longest + 1), ' ');
    for (char& c : result) c = alphabet[word() % alphabet.size()];
    return result;
  }

 private:
  std::mt19937_64 engine_{20240309};
};
