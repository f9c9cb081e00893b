#include "core/identity.h"

namespace seedpin {
namespace {

bool selects_a_test(Text argument) {
  return argument.starts_with("--gtest_filter=") || argument.starts_with("--test-case=") ||
         argument.starts_with("--run_test=");
}

// What people add while debugging, or set to suit the machine.
bool only_changes_reporting(Text argument) {
  if (!argument.starts_with('-')) return false;
  const Text name = argument.substr(0, argument.find('='));
  if (name.size() > 1 && name.find_first_not_of("-vq") == Text::npos) return true;
  if (name.starts_with("-j") && name.find_first_not_of("0123456789", 2) == Text::npos) return true;
  return contains(name, "verbos") || contains(name, "quiet") || contains(name, "color") ||
         contains(name, "jobs") || name == "--gtest_also_run_disabled_tests" ||
         name.starts_with("--gtest_output");
}

// Folds an argument into the key piece by piece, without the pieces that vary from run to run.
class ArgumentFolder {
 public:
  ArgumentFolder(const Key& key, const Invocation& invocation)
      : key_(key), invocation_(invocation) {}

  void fold(Text argument) {
    while (!argument.empty()) {
      if (argument.starts_with('/')) argument = without_folders(argument);
      const Text word = argument.substr(0, argument.find_first_of("=:, "));
      if (!is_pid(word) && !is_ephemeral_port(word)) key_ = derive(key_, Label::argument, word);
      port_expected_ =
          word.ends_with("port") || word == "-p" || argument.substr(word.size()).starts_with(':');
      argument.remove_prefix(std::min(word.size() + 1, argument.size()));
    }
  }

  const Key& key() const { return key_; }

 private:
  // The root may hold spaces, so it is matched before the argument is split.
  Text without_folders(Text rest) const {
    const Text root = invocation_.root;
    if (root.size() > 1 && rest.starts_with(root)) {
      const Text tail = rest.substr(root.size());
      if (tail.starts_with('/')) return tail.substr(1);
      if (tail.find_first_of("=:, ") == 0 || tail.empty()) return tail;
    }
    const Text path = rest.substr(0, rest.find_first_of("=:, "));
    const size_t folders = path.size() - base_name(path).size();
    return rest.substr(path.substr(0, folders) == "/tmp/" ? path.size() : folders);
  }

  static uint64_t number_in(Text word) {
    if (word.size() > 7 || !std::ranges::all_of(word, is_digit)) return 0;
    uint64_t number = 0;
    for (const char digit : word) number = number * 10 + static_cast<uint64_t>(digit - '0');
    return number;
  }

  // A container's pids are small enough to be mistaken for the number of a shard.
  bool is_pid(Text word) const {
    const uint64_t number = number_in(word);
    return number >= 300 && (number == invocation_.pid || number == invocation_.parent_pid);
  }

  bool is_ephemeral_port(Text word) const {
    return port_expected_ && number_in(word) >= 32'768 && number_in(word) <= 65'535;
  }

  Key key_;
  const Invocation& invocation_;
  bool port_expected_ = false;
};

}  // namespace

bool is_inside(Text path, Text root) {
  return root.size() > 1 && path.starts_with(root) && path.substr(root.size()).starts_with('/');
}

Text portable_path(Text path, Text root) {
  return is_inside(path, root) ? path.substr(root.size() + 1) : base_name(path);
}

Key program_key(const Origin& origin, const Invocation& invocation) {
  Key key =
      derive(origin.key, Label::program, portable_path(invocation.executable, invocation.root));
  if (!invocation.script.empty()) {
    key = derive(key, Label::script, portable_path(invocation.script, invocation.root));
  }
  if (origin.counted == CountedArguments::none) return key;

  ArgumentFolder folder(key, invocation);
  for (const Text argument : invocation.arguments) {
    const bool all = origin.counted == CountedArguments::all;
    if (all ? !only_changes_reporting(argument) : selects_a_test(argument)) folder.fold(argument);
  }
  return folder.key();
}

}  // namespace seedpin
