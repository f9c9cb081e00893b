// Through atos, which finds the object files and dSYM bundles that hold the debug information.
#include "os/debug_info.h"

#include <cstdio>
#include <cstdlib>
#include <format>

#include "core/text.h"

namespace seedpin::os {

struct DebugInfo::Reader {
  std::string path;
};

DebugInfo::DebugInfo(const std::string& path) : reader_(std::make_shared<Reader>(Reader{path})) {}

// Each line is "function (in module) (file:line)", or has "+ offset" in place of the last part.
std::vector<SourcePlace> DebugInfo::at(uint32_t offset) const {
  // Through the environment, so that the shell does not read the path.
  setenv("SEEDPIN_MODULE", reader_->path.c_str(), 1);
  const std::string command =
      std::format(R"(atos -i --fullPath -o "$SEEDPIN_MODULE" --offset {:#x} 2>/dev/null)", offset);
  const std::unique_ptr<FILE, int (*)(FILE*)> atos(popen(command.c_str(), "r"), pclose);
  std::string output(size_t{1} << 16, '\0');
  output.resize(atos ? std::fread(output.data(), 1, output.size(), atos.get()) : 0);
  std::vector<SourcePlace> places;
  for (Text rest = output, line; contains(line = next_item(rest, "\n"), " (in ");) {
    const auto [function, others] = split_at(line, " (in ");
    const Text place = split_at(others, ") (").second;
    const size_t colon = std::min(place.rfind(':'), place.size());
    places.push_back({std::string(function), std::string(place.substr(0, colon)),
                      colon < place.size() ? std::atoi(&place[colon + 1]) : 0});
  }
  if (places.empty()) places.emplace_back();
  return places;
}

}  // namespace seedpin::os
