#include "cli/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "cli/format.h"

namespace seedpin {
namespace {

using Stream = std::unique_ptr<FILE, int (*)(FILE*)>;

}  // namespace

void require_size(size_t size, size_t largest) {
  if (size > largest) {
    throw std::runtime_error(format_text("it is larger than {} MiB", largest >> 20));
  }
}

std::string read_file(const std::filesystem::path& path, size_t largest) {
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (error) throw std::runtime_error(error.message());
  require_size(size, largest);
  std::string text(size, '\0');
  const Stream file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file || std::fread(text.data(), 1, size, file.get()) != size) {
    throw std::runtime_error(std::strerror(errno));
  }
  return text;
}

void write_atomically(const std::filesystem::path& path, Text text) {
  const std::filesystem::path draft =
      path.parent_path() / format_text(".{}.{}", path.filename().native(), getpid());
  std::remove(draft.c_str());
  const Stream file(std::fopen(draft.c_str(), "wbx"), std::fclose);
  struct stat old{};
  const bool replaces = stat(path.c_str(), &old) == 0;
  // Only a file that replaces another is worth the wait for the disk.
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 ||
      (replaces &&
       (fchmod(fileno(file.get()), old.st_mode) != 0 || fsync(fileno(file.get())) != 0)) ||
      std::rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    throw std::runtime_error(std::strerror(error));
  }
}

}  // namespace seedpin
