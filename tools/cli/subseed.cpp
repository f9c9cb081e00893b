#include <cstdio>

#include "cli/commands.h"
#include "cli/console.h"
#include "core/keys.h"

namespace seedpin {

void print_subseed(const std::string& seed_flag, const std::string& name) {
  const std::optional<uint64_t> seed = given_seed(seed_flag);
  if (!seed) {
    throw Refusal(
        "subseed needs a seed: call it inside seedpin run, set TEST_SEED, or give --seed");
  }
  std::puts(std::to_string(subseed(*seed, trim(name))).c_str());
}

}  // namespace seedpin
