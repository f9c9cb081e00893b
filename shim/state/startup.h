// Brings this process into its run.
#pragma once

namespace seedpin {

// Does its work once, in whichever hook or constructor comes first. False if there is nothing to
// pin, and for calls made while it is at work.
bool start_process();

// Takes out of `environ` what the parent added only to pass the pin on.
void hide_handoff();

}  // namespace seedpin
