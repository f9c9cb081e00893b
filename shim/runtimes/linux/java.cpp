// Java seeds its generators from the monotonic clock and from counters that all threads share.
// The JIT compiler reads that clock without any call that could be told apart. So before the main
// class is loaded, the calls in a few classes are redirected to draws from the thread's own stream.

#include "core/class_file.h"
#include "os/hook.h"
#include "os/startup.h"
#include "runtimes/linux/java_threads.h"
#include "runtimes/linux/jni.h"
#include "runtimes/runtimes.h"
#include "state/entropy.h"

namespace seedpin {
namespace {

using class_file::Redirect;

uint64_t draw_seed() {
  uint64_t seed = 0;
  entropy::fill_seeded_or_real(&seed, sizeof seed);
  return seed;
}

// A thread also seeds its ThreadLocalRandom when it meets contention in a concurrent collection,
// which must not shift its other draws.
uint64_t draw_thread_seed() {
  return entropy::is_seeded() ? entropy::next_word(thread.rand48) : draw_seed();
}

// For a class's initialiser, which any thread may be the one to run.
uint64_t process_seed() { return derive(process.key, Label::java, 1).low; }

// With no state of its own, SecureRandom gives real bytes from the moment that the process does.
void fill_byte_array(jni::Env* env, jni::Object /*natives*/, jni::Object /*receiver*/,
                     jni::Object array) {
  const size_t size = env->length_of(array);
  void* elements = env->lock_elements(array);
  if (elements == nullptr) return;
  entropy::fill_seeded_or_real(elements, size);
  env->unlock_elements(array, elements);
}

enum Native : uint8_t { seed, seed_for_counter, thread_seed, shared_seed, bytes, native_count };

constexpr const char* natives_class = "jdk/internal/misc/Seedpin";

struct Rewrite {
  const char* class_name;
  std::array<Redirect, 3> redirects;
  bool is_in_every_version = true;
};

// These tables are built on the stack, since pointers in static data cost every process a
// relocation.
std::array<class_file::Method, native_count> native_methods() {
  return {{{"seed", "()J"},
           {"seed", "(Ljava/lang/Object;J)J"},
           {"threadSeed", "(Ljava/lang/Object;J)J"},
           {"sharedSeed", "()J"},
           {"fill", "(Ljava/lang/Object;[B)V"}}};
}

std::array<Rewrite, 8> rewrites() {
  const std::array<Redirect, 3> secure_bytes{
      {{"implNextBytes", "([B)V", Redirect::call(bytes)},
       {"access$400", "(Lsun/security/provider/NativePRNG$RandomIO;[B)V", Redirect::call(bytes)},
       {"engineNextBytes", "([B)V", Redirect::call(bytes)}}};
  return {{
      {"java/util/Random",
       {{{"seedUniquifier", "()J", Redirect::zero}, {"nanoTime", "()J", Redirect::call(seed)}}}},
      // A thread's id depends on how many threads the JVM started for the machine's cores.
      {"java/util/concurrent/ThreadLocalRandom",
       {{{"getAndAdd", "(J)J", Redirect::call(thread_seed)},
         {"getId", "()J", Redirect::pop_then_zero},
         {"threadId", "()J", Redirect::pop_then_zero}}}},
      {"java/util/SplittableRandom", {{{"getAndAdd", "(J)J", Redirect::call(seed_for_counter)}}}},
      {"jdk/internal/util/random/RandomSupport",
       {{{"currentTimeMillis", "()J", Redirect::zero},
         {"nanoTime", "()J", Redirect::call(shared_seed)}}},
       false},
      {"sun/security/provider/NativePRNG", secure_bytes},
      {"sun/security/provider/NativePRNG$Blocking", secure_bytes},
      {"sun/security/provider/NativePRNG$NonBlocking", secure_bytes},
      {"sun/security/provider/SecureRandom", secure_bytes},
  }};
}

constinit std::atomic<size_t> classes_rewritten = 0;

void rewrite_class(jni::Tools* tools, void* /*env*/, jni::Object /*redefined*/, jni::Object loader,
                   const char* name, jni::Object /*domain*/, int32_t size, const uint8_t* original,
                   int32_t* new_size, uint8_t** new_bytes) {
  if (loader != nullptr || name == nullptr) return;
  for (const Rewrite& rewrite : rewrites()) {
    const size_t room = size + class_file::spare_room;
    uint8_t* copy = Text(name) == rewrite.class_name ? tools->allocate(room) : nullptr;
    if (copy == nullptr) continue;
    const size_t used =
        class_file::redirect_calls({original, static_cast<size_t>(size)}, rewrite.redirects,
                                   {natives_class, native_methods()}, {copy, room});
    if (used == 0) return tools->deallocate(copy);
    *new_size = static_cast<int32_t>(used);
    *new_bytes = copy;
    ++classes_rewritten;
  }
}

bool define_natives(jni::Env& env) {
  const auto methods = native_methods();
  const std::array<void*, native_count> functions{
      reinterpret_cast<void*>(draw_seed), reinterpret_cast<void*>(draw_seed),
      reinterpret_cast<void*>(draw_thread_seed), reinterpret_cast<void*>(process_seed),
      reinterpret_cast<void*>(fill_byte_array)};
  std::array<uint8_t, class_file::spare_room> file{};
  const size_t size = class_file::write_class({natives_class, methods}, file);
  jni::Object owner = env.define_boot_class(natives_class, file.data(), size);
  for (size_t i = 0; i < native_count; ++i) {
    if (owner == nullptr ||
        !env.bind(owner, {methods[i].name, methods[i].descriptor, functions[i]})) {
      return false;
    }
  }
  return true;
}

// Loading them all now is cheaper than having the JVM show us every class that it loads.
bool rewrite_classes(jni::Env& env, jni::Tools& tools) {
  const os::Symbol load = os::find_next("JVM_FindClassFromBootLoader");
  if (!load || !define_natives(env)) return false;
  tools.watch_classes(rewrite_class);
  size_t expected = 0;
  for (const Rewrite& rewrite : rewrites()) {
    jni::Object loaded = load.as<jni::Object(jni::Env*, const char*)>()(&env, rewrite.class_name);
    env.clear_exception();
    if (loaded != nullptr || rewrite.is_in_every_version) ++expected;
    env.release(loaded);
  }
  return classes_rewritten == expected;
}

// Rewritten classes must not reach an archive that a JVM without seedpin may load.
bool writes_an_archive() {
  const auto asks_for_one = [](Text text) {
    return contains(text, "ArchiveClassesAtExit") || contains(text, "AutoCreateSharedArchive") ||
           contains(text, "share:dump") || contains(text, "AOTCacheOutput") ||
           contains(text, "AOTMode=record") || contains(text, "AOTMode=create");
  };
  const auto [arguments, environment] = os::start_vectors();
  for (char** entry = environment; *entry != nullptr; ++entry) {
    if (asks_for_one(*entry)) return true;
  }
  return std::ranges::any_of(arguments, asks_for_one);
}

// False while the JVM is still starting.
bool adapt(jni::Env& env) {
  jni::Tools* tools = env.machine().tools();
  if (tools == nullptr) return false;
  if (writes_an_archive() || !rewrite_classes(env, *tools)) note(Gap::own_generator, "java");
  env.clear_exception();
  tools->dispose();
  // This thread has started the JVM's own, whose number depends on the machine.
  thread.rekey(derive(thread.key, Label::java));
  return true;
}

void name_other_jvm(os::Library library) {
  if (process.family.text() != "java" || !entropy::is_seeded()) return;
  if (library.find("J9_CreateJavaVM")) note(Gap::own_generator, "OpenJ9");
}

}  // namespace

SEEDPIN_RUNTIME{.adapt = name_other_jvm};

// Every class loader asks this first, so it comes before any of the program's code.
SEEDPIN_HOOK(jni::Object, JVM_FindLoadedClass, jni::Env* env, jni::Object loader,
             jni::Object name) {
  static constinit std::atomic<bool> is_adapted = false;
  record_java_program_start();
  if (!is_adapted && entropy::is_seeded() && !is_adapted.exchange(true)) is_adapted = adapt(*env);
  return real_JVM_FindLoadedClass(env, loader, name);
}

// The order of Set.of and Map.of comes from this, or from the monotonic clock if it is zero.
SEEDPIN_HOOK(uint64_t, JVM_GetRandomSeedForDumping, jni::Env* env, jni::Object owner) {
  const uint64_t for_archive = real_JVM_GetRandomSeedForDumping(env, owner);
  return for_archive == 0 && entropy::is_seeded() ? derive(process.key, Label::java, 2).low | 1
                                                  : for_archive;
}

// Java 9 to 14 go straight to the clock, and nothing reads it earlier.
SEEDPIN_HOOK(uint64_t, JVM_NanoTime, jni::Env* env, jni::Object owner) {
  static constinit std::atomic<bool> has_been_read = false;
  if (!has_been_read && !has_been_read.exchange(true) && entropy::is_seeded() &&
      os::find_next("JVM_DefineModule") && !os::find_next("JVM_GetRandomSeedForDumping") &&
      !os::find_next("JVM_GetRandomSeedForCDSDump")) {
    return derive(process.key, Label::java, 2).low;
  }
  return real_JVM_NanoTime(env, owner);
}

}  // namespace seedpin
