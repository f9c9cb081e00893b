// File times. Each probe checks itself.

#include <fcntl.h>
#include <sys/stat.h>
#include <utime.h>

#include "probe.h"

namespace {

int64_t modified() {
  struct stat status{};
  struct statx extended{};
  EXPECT(stat("file", &status) == 0 && statx(AT_FDCWD, "file", 0, STATX_MTIME, &extended) == 0);
  EXPECT(extended.stx_mtime.tv_sec == status.st_mtim.tv_sec);
  return status.st_mtim.tv_sec * second + status.st_mtim.tv_nsec;
}

void set_and_read_back(int64_t time) {
  const std::array times{at(time), at(time)};
  EXPECT(futimens(creat("file", 0600), times.data()) == 0 && modified() == time);
}

void set_whole_seconds() {
  const utimbuf times{time(nullptr), time(nullptr)};
  EXPECT(creat("file", 0600) >= 0 && utime("file", &times) == 0 &&
         modified() == times.modtime * second);
}

void copy_later() {
  set_and_read_back(now());
  nap(5 * millisecond);
  set_and_read_back(modified());
}

}  // namespace

int main(int argc, char** argv) {
  const Probes probes{
      {"now", [] { set_and_read_back(now()); }},
      {"now_copied", copy_later},
      {"now_in_seconds", set_whole_seconds},
      {"a_date", [] { set_and_read_back(1'000'000'000 * second); }},
  };
  return run_probe(probes, argc, argv);
}
