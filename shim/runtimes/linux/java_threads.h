#pragma once

namespace seedpin {

// A class loader is at work, so the threads that Java code starts from now on are the program's.
void record_java_program_start();

}  // namespace seedpin
