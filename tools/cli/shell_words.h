// Writes words so that any POSIX shell reads them back unchanged, on one line.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/secrets.h"
#include "core/text.h"

namespace seedpin {

using Words = std::vector<std::string>;
using Variables = std::vector<std::pair<std::string, std::string>>;

std::string quote(Text word);

// Both write a reference to the variable in place of each secret of the environment.
std::string quote_without_secrets(Text word,
                                  std::span<const Secret> secrets = get_environment_secrets());
std::string command_line(const Variables& variables, const Words& words,
                         std::span<const Secret> secrets = get_environment_secrets());

}  // namespace seedpin
