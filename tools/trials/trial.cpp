#include "trials/trial.h"

#include "cli/format.h"
#include "cli/replay.h"
#include "os/system.h"

namespace seedpin {

Nanos get_real_time() { return round_down(os::read_kernel_clock(CLOCK_REALTIME), millisecond); }

void set_default_epoch(Pin& pin) { pin.epoch = pin.default_epoch = get_real_time(); }

std::string Result::ending() const {
  if (has_hung) {
    return format_text("hung, and was ended after {:.1f} s",
                       static_cast<double>(duration) / second);
  }
  return failed() ? how_it_ended(wait_status) : "passed";
}

}  // namespace seedpin
