// What the plug-ins for test runners ask for. A name is a file's path, then perhaps "::" and more.
#pragma once

#include "core/text.h"

namespace seedpin::test_scopes {

bool are_wanted();

// Each returns whether it did anything.

// Re-keys the calling thread. A name that the run has entered before gets the next in a series, so
// a retry or a test of the same name draws other values.
bool enter(Text name);
// The same, but with one stream for all who ask.
bool share(Text name);
// A test file begins. Sets this process's clock back to the epoch, if the run was asked to.
bool start_file();

// Whether a plug-in is to give its runner real durations.
bool has_runner_clock();

}  // namespace seedpin::test_scopes
