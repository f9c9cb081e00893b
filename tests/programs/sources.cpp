// Prints something from one source of entropy.

#include <fcntl.h>
#include <openssl/rand.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <uuid/uuid.h>

#include <fstream>
#include <random>

#include "probe.h"

namespace {

template <class Fill>
std::function<void()> filled_by(Fill fill) {
  return [=] {
    Bytes bytes{};
    fill(bytes.data());
    print(bytes);
  };
}

std::function<void()> read_from(int (*open_device)()) {
  return filled_by([=](void* out) { EXPECT(read(open_device(), out, 16) == 16); });
}

std::function<void()> streamed_from(FILE* (*open_device)()) {
  return filled_by([=](void* out) { EXPECT(fread(out, 16, 1, open_device()) == 1); });
}

template <class Create>
std::function<void()> named_by(const char* pattern, Create create) {
  return [=] {
    std::string name = pattern;
    EXPECT(create(name.data()) && remove(name.c_str()) == 0);
    std::puts(name.c_str());
  };
}

int device() { return open("/dev/urandom", O_RDONLY); }

int device_by_link() {
  EXPECT(symlink("/dev/random", "link") == 0);
  const int fd = open("link", O_RDONLY);
  EXPECT(unlink("link") == 0);
  return fd;
}

int device_over_a_file() {
  char byte = 0;
  const int fd = open("/etc/passwd", O_RDONLY);
  EXPECT(read(fd, &byte, 1) == 1);
  return dup2(device(), fd);
}

void read_in_parts(unsigned char* out) {
  const std::array<iovec, 2> parts{{{out, 5}, {out + 5, 11}}};
  EXPECT(readv(device(), parts.data(), 2) == 16);
}

void send_through_pipe(void* out) {
  std::array<int, 2> ends{};
  EXPECT(pipe(ends.data()) == 0 && sendfile(ends[1], device(), nullptr, 16) == 16 &&
         read(ends[0], out, 16) == 16);
}

void seed_and_print(unsigned seed) {
  srand(seed);
  print(rand());
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"rand", [] { print(rand()); }},
      {"random", [] { print(random()); }},
      {"lrand48", [] { print(lrand48()); }},
      {"drand48", [] { std::printf("%.17g\n", drand48()); }},
      {"srand_time", [] { seed_and_print(time(nullptr)); }},
      {"srand_time_pid", [] { seed_and_print(time(nullptr) ^ getpid()); }},
      {"srand_nanoseconds", [] { seed_and_print(now()); }},
      {"srand48_time", [] { srand48(time(nullptr) * getpid()), print(mrand48()); }},
      {"getrandom", [] { print(draw()); }},
      {"getentropy", filled_by([](void* out) { EXPECT(getentropy(out, 16) == 0); })},
      {"syscall", filled_by([](void* out) { EXPECT(syscall(SYS_getrandom, out, 16, 0) == 16); })},
#if __GLIBC_PREREQ(2, 36)
      {"arc4random_buf", filled_by([](void* out) { arc4random_buf(out, 16); })},
      {"arc4random_uniform", [] { print(arc4random_uniform(1'000'000'000)); }},
#endif
      {"device", read_from(device)},
      {"device_link", read_from(device_by_link)},
      {"device_openat",
       read_from([] { return openat(open("/dev", O_RDONLY), "./urandom", O_RDONLY); })},
      {"device_dup2", read_from(device_over_a_file)},
      {"device_readv", filled_by(read_in_parts)},
      {"device_pread", filled_by([](void* out) { EXPECT(pread(device(), out, 16, 0) == 16); })},
      {"device_sendfile", filled_by(send_through_pipe)},
      {"device_fopen", streamed_from([] { return fopen("/dev/urandom", "rb"); })},
      {"device_fdopen", streamed_from([] { return fdopen(device(), "rb"); })},
      {"device_freopen", streamed_from([] { return freopen("/dev/urandom", "rb", stdin); })},
      {"device_as_stdin", streamed_from([] { return dup2(device(), 0) == 0 ? stdin : nullptr; })},
      {"device_ifstream", filled_by([](void* out) {
         std::ifstream("/dev/urandom").read(static_cast<char*>(out), 16);
       })},
      {"mkstemp", named_by("XXXXXX", [](char* name) { return mkstemp(name) >= 0; })},
      {"mkostemps",
       named_by("aXXXXXX.c", [](char* name) { return mkostemps(name, 2, O_CLOEXEC) >= 0; })},
      {"mkdtemp", named_by("XXXXXX", [](char* name) { return mkdtemp(name) != nullptr; })},
      {"random_device", [] { print(std::random_device()()); }},
      {"uuid", filled_by(uuid_generate)},
      {"uuid_time", filled_by(uuid_generate_time)},
      {"openssl", filled_by([](unsigned char* out) { EXPECT(RAND_priv_bytes(out, 16) == 1); })},
  };
  return run_probe(probes, argc, argv);
}
