// The other end of seedpin.h.

#include "include/seedpin.h"
#include "os/clocks.h"
#include "os/hook.h"
#include "state/entropy.h"
#include "state/lineage.h"
#include "state/own_seeds.h"
#include "state/test_scopes.h"
#include "state/wall_clock.h"

namespace seedpin {

SEEDPIN_PROVIDE(int64_t, seedpin_control, int request, int64_t number, const char* text) {
  const auto answer = [](bool done) { return done ? 1 : 0; };
  switch (request) {
    case SEEDPIN_REQUEST_ACTIVE:
      return (entropy::is_seeded() ? SEEDPIN_ENTROPY : 0) |
             (wall_clock::is_pinned() ? SEEDPIN_CLOCK : 0);
    case SEEDPIN_REQUEST_SCOPE:
      if (text == nullptr || trim(text).empty() || !entropy::is_seeded()) return 0;
      lineage::enter_scope(trim(text));
      return 1;
    case SEEDPIN_REQUEST_ADVANCE:
      return answer(wall_clock::is_pinned() && clock::advance(number));
    case SEEDPIN_REQUEST_SET_TIME:
      return answer(wall_clock::is_pinned() &&
                    clock::advance(
                        saturating_add(number, clock::get_date_offset() - clock::get_wall_time())));
    case SEEDPIN_REQUEST_REAL_TIME:
      return os::real_time(CLOCK_REALTIME);
    case SEEDPIN_REQUEST_BEGIN_TEST:
      if (text != nullptr && test_scopes::are_wanted()) test_scopes::enter(text);
      return own_seeds::save();
    case SEEDPIN_REQUEST_END_TEST:
      if (test_scopes::are_wanted()) own_seeds::restore(static_cast<int>(number));
      return 0;
    case SEEDPIN_REQUEST_REWIND:
      return answer(test_scopes::are_wanted() && test_scopes::start_file());
    default:
      return 0;
  }
}

}  // namespace seedpin
