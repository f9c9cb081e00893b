// The JVM's own threads wake on timers, read the clock, and signal the program's threads. They are
// those that it starts other than for Thread.start, or before the program's first class.

#include "runtimes/linux/java_threads.h"

#include "os/hook.h"
#include "runtimes/linux/jni.h"
#include "runtimes/runtimes.h"
#include "state/process.h"

namespace seedpin {
namespace {

constinit const void* jvm_code = nullptr;
constinit std::atomic<bool> program_has_started = false;
constinit thread_local bool is_starting_java_thread = false;

bool is_jvm_thread(const void* start_routine) {
  return !(is_starting_java_thread && program_has_started) &&
         os::Library::containing(start_routine) == os::Library::containing(jvm_code);
}

void adapt_jvm_threads(os::Library library) {
  if (base_name(library.path()) != "libjvm.so") return;
  jvm_code = library.find("JVM_StartThread").as<const void>();
  if (jvm_code != nullptr) process.is_runtime_thread = is_jvm_thread;
}

}  // namespace

SEEDPIN_RUNTIME{.adapt = adapt_jvm_threads};

void record_java_program_start() {
  if (!program_has_started.load(std::memory_order_relaxed)) program_has_started = true;
}

SEEDPIN_HOOK(void, JVM_StartThread, jni::Env* env, jni::Object java_thread) {
  is_starting_java_thread = true;
  real_JVM_StartThread(env, java_thread);
  is_starting_java_thread = false;
}

}  // namespace seedpin
