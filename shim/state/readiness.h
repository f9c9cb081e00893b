// An event loop reads the clock before it drains a descriptor, so readiness itself carries time.
#pragma once

#include <cstdint>

namespace seedpin::readiness {

// `fd` has been reported as readable.
void receive(int fd);

// An event queue reports only the `data` that it was given for `fd`.
void watch(int queue, uint64_t data, int fd);
void receive(int queue, uint64_t data);

}  // namespace seedpin::readiness
