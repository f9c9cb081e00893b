// The saved seeds. This is a stored format: docs/hunting.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trials/trial.h"

namespace seedpin {

constexpr const char* seed_list_name = "seedpin-seeds.txt";

struct SeedList {
  std::vector<Trial> trials;  // Numbered by their lines, and with their comments as occasions.
  std::vector<std::string> problems;
  SeedFormat format = SeedFormat::v1;  // That of a line which names none, by the header.
};

// What a line leaves out comes from `defaults`.
SeedList parse_seed_list(Text text, const Pin& defaults);

// Each throws Refusal. A line whose zone this machine lacks is a problem too.
SeedList read_seed_list(const std::filesystem::path& path, const Pin& defaults);
// False if it was there already.
bool save_seed(const std::filesystem::path& given, const Pin& pin, const std::string& comment);

}  // namespace seedpin
