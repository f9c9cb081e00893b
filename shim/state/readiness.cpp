#include "state/readiness.h"

#include "core/run/lossy_map.h"
#include "state/descriptors.h"
#include "state/wakeups.h"

namespace seedpin::readiness {
namespace {

// A descriptor that is missing here gives its time when it is read.
SEEDPIN_TABLE constinit LossyMap<1 << 12> watched_descriptors;

}  // namespace

void receive(int fd) {
  if (!clock::is_counting()) return;
  const descriptors::Description file = descriptors::describe(fd);
  if (os::carries_time(file.kind)) wakeups::receive_on(file.channel);
}

void watch(int queue, uint64_t data, int fd) {
  if (engage() && clock::is_counting()) watched_descriptors.insert(mix_words(queue, data), fd);
}

void receive(int queue, uint64_t data) {
  if (const std::optional<int64_t> fd = watched_descriptors.find(mix_words(queue, data))) {
    receive(static_cast<int>(*fd));
  }
}

}  // namespace seedpin::readiness
