#include "core/programs.h"

namespace seedpin {
namespace {

// Each table is one string, because an array of strings costs relocations in every process.
constexpr Text shells = "sh dash bash zsh ksh mksh ash";
constexpr Text interpreters = "python pypy node ruby perl php lua luajit tclsh java";

constexpr Text wrappers =
    "env gdb lldb* timeout time nice ionice nohup setsid stdbuf taskset strace ltrace valgrind* "
    "test-driver";
constexpr Text runners = "npm npm-cli.js npx npx-cli.js yarn yarn.js pnpm pnpm.cjs cargo go cmake";
constexpr Text schedulers = "make gmake ninja ctest meson xargs cargo-nextest";

constexpr Text compare_file_times = "make gmake ninja go cargo ccache sccache";
// Those that read the clock or wait, of the programs that a warm cache leaves out.
constexpr Text compilers = "cc1 cc1plus cc1obj lto1 f951 gnat1 rustc ld ld.*";
constexpr Text go_tools = "asm cgo compile cover link vet";

// Their job is real secrets, or downloads that are checked against the real date.
constexpr Text secret_handlers =
    "ssh ssh-* sshd sshd-* scp sftp gpg gpg2 gpg-* gpgsm gpgv dirmngr age age-keygen "
    "sudo doas pkexec passwd chpasswd certbot cryptsetup sops gopass keepassxc-cli "
    "git-remote-* git-credential* git-http-* git-lfs gh "
    "docker dockerd docker-* podman buildah skopeo nerdctl kubectl helm "
    "apt apt-* dpkg dnf yum apk pacman brew pip pip3 pip3.* conda mamba micromamba twine";

// Tests use these too, so they are skipped only if the key outlives the test. See key_tools.h.
constexpr Text key_tools =
    "openssl keytool certtool mkcert certutil psktool cfssl step wg minisign signify* cosign "
    "puttygen dropbearkey dnssec-keygen tsig-keygen rndc-confgen ldns-keygen opendkim-genkey "
    "htpasswd mkpasswd pwgen";

// These also run tests, so only their registry commands are left alone.
constexpr Text package_clients =
    "npm npm-cli.js yarn yarn.js pnpm pnpm.cjs cargo gem bundle composer uv poetry";
constexpr Text registry_commands =
    "install i ci add update fetch sync pip publish push login adduser audit";

constexpr Text testing_commands = "-- test t run run-script exec nextest";

bool matches(Text pattern, Text name) {
  if (!pattern.ends_with('*')) return same_letters(pattern, name);
  pattern.remove_suffix(1);
  return !name.empty() && consume(name, pattern);
}

// Every process searches every table, so only entries with the right first letter are cut out.
bool is_listed(Text table, Text name) {
  if (name.empty()) return false;
  for (size_t i = 0; (i = table.find(name[0], i)) != Text::npos; ++i) {
    Text rest = table.substr(i);
    if ((i == 0 || table[i - 1] == ' ') && matches(next_item(rest, " "), name)) return true;
  }
  return false;
}

bool runs_inline_code(Text family, Text option) {
  if (option.starts_with("--")) {
    return family == "node" && (option == "--eval" || option == "--print");
  }
  if (family == "sh") return contains(option, "c");
  if (family == "python" || family == "pypy") return option.ends_with('c');
  if (family == "php") return option == "-r";
  return option.size() <= 5 &&
         (option.ends_with('e') || option == "-E" || (family == "node" && option == "-p"));
}

// What follows the m in -m, -mpip or -Im, or null for any other option.
const char* module_in(Text family, const char* option) {
  const char* letter = option + 1;
  while (is_one_of(*letter, "bBdEiIOPqsSuv")) ++letter;
  return *letter == 'm' && (family == "python" || family == "pypy" || family == "java") ? letter + 1
                                                                                        : nullptr;
}

// The file named after such an option is not the script.
bool takes_a_file(Text family, Text option) {
  return (family == "node" || family == "ruby") &&
         is_listed("-r --require --import --loader", option);
}

}  // namespace

Text interpreter_family(Text executable_name) {
  if (is_listed(shells, executable_name)) return "sh";
  if (executable_name == "nodejs") return "node";
  const Text unversioned = executable_name.substr(0, executable_name.find_first_of("0123456789"));
  return is_listed(interpreters, unversioned) ? unversioned : Text();
}

// Their names alone are too plain to go by.
bool is_go_tool(Text executable) {
  Text rest = executable.substr(std::min(executable.rfind("/pkg/tool/"), executable.size()));
  if (!consume(rest, "/pkg/tool/")) return false;
  const auto [platform, name] = split_at(rest, "/");
  return contains(platform, "_") && is_listed(go_tools, name);
}

Script find_script(Text family, Arguments arguments, bool (*is_file)(const char*)) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Text argument = arguments[i];
    if (!argument.starts_with('-')) {
      if (is_file(arguments[i])) return {.name = arguments[i], .is_file = true, .end = i + 1};
    } else if (argument == "-") {
      break;
    } else if (const char* module = module_in(family, arguments[i])) {
      if (*module == '\0' && i + 1 < arguments.size()) module = arguments[++i];
      return {.name = module, .end = i + 1};
    } else if (runs_inline_code(family, argument)) {
      return {.is_inline = true};
    } else if (takes_a_file(family, argument)) {
      ++i;
    }
  }
  return {};
}

ProgramNames::ProgramNames(std::array<Text, 4> paths, Arguments arguments) : arguments_(arguments) {
  std::ranges::transform(paths, names_.begin(), base_name);
  for (Text& name : names_) {
    if (std::find(names_.begin(), &name, name) != &name) name = {};
  }
}

Text ProgramNames::name_like(Text pattern) const {
  for (const Text name : names_) {
    if (matches(pattern, name)) return name;
  }
  return {};
}

Text ProgramNames::name_in(Text table) const {
  for (const Text name : names_) {
    if (is_listed(table, name)) return name;
  }
  return {};
}

Launcher ProgramNames::launcher() const {
  if (!name_in(schedulers).empty()) return Launcher::scheduler;
  if (!name_in(runners).empty()) return Launcher::runner;
  return name_in(wrappers).empty() ? Launcher::none : Launcher::wrapper;
}

bool ProgramNames::compares_file_times() const { return !name_in(compare_file_times).empty(); }

bool ProgramNames::is_build_tool() const {
  // A cross tool's name starts with its target.
  return compares_file_times() || std::ranges::any_of(names_, [](Text name) {
           return is_listed(compilers, name.substr(name.rfind('-') + 1));
         });
}

bool ProgramNames::is_valgrind() const { return !name_like("valgrind*").empty(); }

// Options may take values, so the command is the first word that is known as one.
bool ProgramNames::uses_registry() const {
  if (name_in(package_clients).empty()) return false;
  for (const Text argument : arguments_) {
    if (is_listed(testing_commands, argument)) break;
    if (is_listed(registry_commands, argument)) return true;
  }
  return false;
}

Text ProgramNames::get_key_tool() const { return name_in(key_tools); }

Text ProgramNames::skipped_as(Text skip_list, bool makes_real_key) const {
  Text skipped = makes_real_key ? get_key_tool() : name_in(secret_handlers);
  if (skipped.empty() && uses_registry()) skipped = name_in(package_clients);
  for (Text entry; !(entry = next_item(skip_list, ",:; \t\r\n")).empty();) {
    const bool pin = consume(entry, "!");
    const Text pattern = base_name(entry);
    if (const Text name = name_like(pattern); !name.empty()) skipped = pin ? Text() : name;
  }
  return skipped;
}

}  // namespace seedpin
