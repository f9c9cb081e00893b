#include "trials/confirmation.h"

#include "cli/format.h"

namespace seedpin {
namespace {

// C(2n, n) fits in 64 bits at every step of its computation.
constexpr uint64_t max_confirmation_runs = 24;

uint64_t count_orders(uint64_t run_count) {
  uint64_t order_count = 1;
  for (uint64_t i = 1; i <= run_count; ++i) order_count = order_count * (run_count + i) / i;
  return order_count;
}

}  // namespace

std::string Evidence::describe(Text change) const {
  return format_text(
      "  evidence: in random order, {0} of {0} runs failed unchanged and {0} of {0} passed {1} "
      "(p = 1/{2})",
      run_count, change, order_count);
}

std::optional<Evidence> Confirmer::confirm(const TrialSource& failing, const TrialSource& passing) {
  uint64_t failing_count = run_count_;
  for (uint64_t remaining = 2 * run_count_; remaining > 0; --remaining) {
    const bool expects_failure = fresh_seed() % remaining < failing_count;
    failing_count -= expects_failure ? 1 : 0;
    if (engine_.run(expects_failure ? failing() : passing()).failed() != expects_failure) {
      run_count_ = std::min(run_count_ + 1, max_confirmation_runs);
      return std::nullopt;
    }
  }
  return Evidence{run_count_, count_orders(run_count_)};
}

std::optional<Evidence> Confirmer::confirm(const Trial& failing, const Trial& passing) {
  return confirm([&] { return failing; }, [&] { return passing; });
}

}  // namespace seedpin
