#include "cli/helpers.h"

#include <unistd.h>

#include <cstring>

#ifdef SEEDPIN_HAS_LAUNCHER
#include <elf.h>
#endif

#include "cli/child.h"
#include "cli/console.h"
#include "cli/format.h"
#include "cli/library.h"
#include "cli/replay.h"
#include "os/file.h"
#include "os/supervision.h"

namespace seedpin {
namespace {

[[noreturn]] void refuse_helper(const std::filesystem::path& program, Text cause) {
  throw Refusal(format_text("cannot start the helper {}: {}", printable(program.native()), cause));
}

}  // namespace

void require_helper_loads(const std::filesystem::path& program, Words arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  if (!os::make_pipe(ends)) refuse_helper(program, std::strerror(errno));
  Child child([&] {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execv(program.c_str(), pointers.data());
    return std::string(std::strerror(errno));
  });
  close(ends[1]);
  const std::string output = read_all(ends[0]);
  close(ends[0]);
  const int status = child.wait();
  if (!child.complaint().empty()) refuse_helper(program, child.complaint());
  if (status == 0) return;
  const Text first_line = split_at(output, "\n").first;
  refuse_helper(program, first_line.empty() ? "it " + how_it_ended(status) : printable(first_line));
}

void require_launcher() {
#ifdef SEEDPIN_HAS_LAUNCHER
  for (const auto& [name, mode] : {std::pair{"seedpin-launcher", X_OK}, {"payload.so", R_OK}}) {
    const std::filesystem::path file = helper_program(name);
    if (access(file.c_str(), mode) != 0) refuse_helper(file, std::strerror(errno));
    Elf64_Ehdr header{};
    os::File(file.c_str(), O_RDONLY).read_at(0, &header, sizeof header);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        std::filesystem::file_size(file) < header.e_shoff) {
      refuse_helper(file, "it is truncated, or not an ELF file");
    }
  }
#endif
}

}  // namespace seedpin
