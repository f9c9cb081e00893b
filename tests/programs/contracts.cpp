// Prints what libc answers in cases that involve no chance. The output must be the native one.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include <csignal>

#include "probe.h"

namespace {

template <class Call>
void show(Call call) {
  errno = EXDEV;
  const auto result = static_cast<int64_t>(call());
  const int error = errno;
  print(result);
  print(error);
}

#define SHOW(call) show([&] { return call; })

void own_seeds() {
  time(nullptr);
  getpid();
  for (const unsigned seed : {0U, 1U, 42U, 123'456'789U}) {
    srand(seed);
    print(rand());
    print(random());
    srand48(seed);
    print(lrand48());
  }
  std::array<char, 64> state{};
  char* previous = initstate(7, state.data(), state.size());
  print(random());
  setstate(previous);
  print(random());
}

void seed_that_happens_to_be_the_pid() {
  const auto pid = static_cast<unsigned>(getpid());
  srand(0);
  srand(pid);
  const int first = rand();
  std::array<char, 128> state{};
  random_data generator{};
  int32_t expected = 0;
  EXPECT(initstate_r(pid, state.data(), state.size(), &generator) == 0 &&
         random_r(&generator, &expected) == 0);
  print(first - expected);
}

void reseeding_repeats() {
  const auto first_after = [](unsigned seed) { return srand(seed), rand(); };
  const auto seed = static_cast<unsigned>(time(nullptr) ^ getpid());
  const int first = first_after(seed);
  EXPECT(first_after(time(nullptr)) != first && first_after(seed) == first);
  print(0);
}

void ranges() {
  for (int i = 0; i < 100'000; ++i) {
    const double fraction = drand48();
    EXPECT(rand() >= 0 && random() <= RAND_MAX && lrand48() >> 31 == 0 && fraction >= 0 &&
           fraction < 1);
    EXPECT(std::abs(mrand48()) <= 1L << 31);
  }
  print(0);
}

void entropy_errors() {
  std::array<char, 300> bytes{};
  void* volatile null = nullptr;
  void* read_only = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  SHOW(getrandom(bytes.data(), 300, GRND_NONBLOCK));
  SHOW(getrandom(null, 0, 0));
  // Newer libcs answer getrandom in the vDSO, where a bad pointer simply crashes.
  SHOW(syscall(SYS_getrandom, null, 16, 0));
  SHOW(syscall(SYS_getrandom, read_only, 16, 0));
  SHOW(getrandom(bytes.data(), 16, 0x4000));
  SHOW(getrandom(bytes.data(), 16, GRND_RANDOM | GRND_INSECURE));
  SHOW(getentropy(bytes.data(), 257));
  SHOW(read(open("/dev/urandom", O_WRONLY), bytes.data(), 16));
  SHOW(read(open("/dev/urandom", O_RDONLY), read_only, 16));
  SHOW(pread(open("/dev/urandom", O_RDONLY), bytes.data(), 16, -1));
  SHOW(read(open("/proc/sys/kernel/random/uuid", O_RDONLY), bytes.data(), 300));
}

void temporary_files() {
  std::string bad = "XXXXX";
  std::string nowhere = "missing/XXXXXX";
  std::string good = "XXXXXX";
  SHOW(mkstemp(bad.data()));
  SHOW(mkstemps(good.data(), 9));
  SHOW(mkdtemp(nowhere.data()) == nullptr);
  const int fd = mkostemp(good.data(), O_APPEND | O_CLOEXEC);
  struct stat status{};
  EXPECT(fstat(fd, &status) == 0 && unlink(good.c_str()) == 0);
  for (const int fact :
       {fd, static_cast<int>(status.st_mode), fcntl(fd, F_GETFL), fcntl(fd, F_GETFD)}) {
    print(fact);
  }
}

void clock_errors() {
  timespec time{0, second};
  timespec* volatile null = nullptr;
  SHOW(nanosleep(&time, nullptr));
  SHOW(nanosleep(null, nullptr));
  SHOW(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &time, nullptr));
  SHOW(clock_gettime(12'345, &time));
  SHOW(clock_gettime(CLOCK_REALTIME, &time));
  SHOW(syscall(SYS_clock_gettime, CLOCK_REALTIME, null));
  SHOW(timespec_get(&time, 99));
  SHOW(sleep(0));
}

void shell_commands() {
  SHOW(system(nullptr) != 0);
  SHOW(system("exit 3"));
  SHOW(system("kill -INT $PPID; kill -TERM $$"));
  SHOW(popen("true", "rw") == nullptr);
  FILE* first = popen("cat; exit 4", "w");
  FILE* other = popen("cat", "we");
  print(fcntl(fileno(first), F_GETFD));
  print(fcntl(fileno(other), F_GETFD));
  EXPECT(fputs("through the pipe\n", first) >= 0);
  print(pclose(first));
  print(pclose(other));
}

void empty_environment() {
  const std::array<const char*, 2> only{"ONLY=1", nullptr};
  execle("/usr/bin/env", "env", nullptr, only.data());
}

void reused_descriptor() {
  std::array<char, 5> text{};
  const int fd = open("/dev/urandom", O_RDONLY);
  EXPECT(read(fd, text.data(), 4) == 4);
  FILE* stream = fdopen(fd, "r");
  EXPECT(freopen("/etc/passwd", "r", stream) == stream && read(fd, text.data(), 4) == 4);
  std::puts(text.data());
}

}  // namespace

int main(int argc, char** argv) {
  EXPECT(errno == 0);
  const Probes probes{
      {"own_seeds", own_seeds},
      {"seed_sweep", seed_that_happens_to_be_the_pid},
      {"reseeding_repeats", reseeding_repeats},
      {"ranges", ranges},
      {"entropy_errors", entropy_errors},
      {"temporary_files", temporary_files},
      {"clock_errors", clock_errors},
      {"shell_commands", shell_commands},
      {"empty_environment", empty_environment},
      {"reused_descriptor", reused_descriptor},
  };
  return run_probe(probes, argc, argv);
}
