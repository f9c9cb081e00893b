// How the preludes and plug-ins talk to the library.

#include <unistd.h>

#include "os/hook.h"
#include "runtimes/javascript.h"
#include "state/entropy.h"
#include "state/test_scopes.h"

namespace seedpin {
namespace {

bool answer(Text message) {
  if (consume(message, "enter/")) return test_scopes::enter(message);
  if (consume(message, "share/")) return test_scopes::share(message);
  if (message == "rewind") return test_scopes::start_file();
  if (message == "runner-clock") return test_scopes::has_runner_clock();
  if (message == "plugins") return test_scopes::are_wanted();
  if (consume(message, "unknown-runtime/")) {
    note(Gap::own_generator, message);
  } else if (consume(message, "unknown-runner/")) {
    note(Gap::unknown_runner, message);
  } else {
    javascript::handle_request(message);
  }
  return true;
}

}  // namespace

// They speak by asking whether a path exists, which needs no bindings and works in any thread.
// No real file has such a path, so "no" is also what they hear without the library.
SEEDPIN_HOOK(int, access, const char* path, int mode) {
  if (path == nullptr || path[0] != '/' || path[1] != 'd') return real_access(path, mode);
  Text message = path;
  const bool is_yes = consume(message, "/dev/null/seedpin/") && engage() && answer(message);
  return is_yes ? 0 : real_access(path, mode);
}

}  // namespace seedpin
