#include "core/key_tools.h"

#include "core/variables.h"

namespace seedpin {
namespace {

constexpr Text openssl_key_commands =
    "genpkey genrsa gendsa ecparam dsaparam dhparam req rand pkcs8 pkcs12 ca x509 enc passwd";
constexpr Text key_output_options =
    "out keyout outfile output o keystore destkeystore key-file p12-file pskfile "
    "output-key-prefix";
// For the other tools these letters name a key file or a directory too.
constexpr Text short_output_options = "d f K p s";
// The others write to the working directory by default.
constexpr Text printing_tools = "openssl certtool cfssl wg mkpasswd pwgen tsig-keygen";

void add_key_output(KeyOutputs& outputs, Text path) {
  if (path == "-" || path == "/dev/stdout") {
    outputs.has_standard_output = true;
  } else if (outputs.path_count == outputs.paths.size()) {
    outputs.has_other_output = true;
  } else if (path != "/dev/null") {
    outputs.paths[outputs.path_count++] = path;
  }
}

// Returns whether an option names the file of the key itself.
bool add_named_outputs(KeyOutputs& outputs, Text tool, Text command, Arguments arguments) {
  const bool has_short_options = tool != "openssl" && tool != "keytool";
  bool names_key_file = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Text option = arguments[i];
    if (!consume(option, "-")) {
      // A file operand, as in `step crypto keypair`. A subject such as /CN=x is not one.
      if (has_short_options && option.contains('/')) add_key_output(outputs, option);
      continue;
    }
    consume(option, "-");
    auto [name, value] = split_at(option, "=");
    const bool is_output = is_among(name, key_output_options);
    if (!is_output && !(has_short_options && is_among(name, short_output_options))) continue;
    if (value.empty() && i + 1 < arguments.size() && (is_output || arguments[i + 1][0] != '-')) {
      value = arguments[++i];
    }
    if (!value.empty()) add_key_output(outputs, value);
    names_key_file |= is_output && (command != "req" || name == "keyout");
  }
  return names_key_file;
}

// Zero unless `directory` contains `path`. The root directory contains nothing.
size_t measure_prefix(Text path, Text directory) {
  const bool is_prefix = directory.size() > 1 && path.starts_with(directory) &&
                         (path.size() == directory.size() || path[directory.size()] == '/');
  return is_prefix ? directory.size() : 0;
}

}  // namespace

KeyOutputs find_key_outputs(Text tool, Arguments arguments, char* const* environment) {
  KeyOutputs outputs;
  const Text command = arguments.empty() ? "" : arguments[0];
  if (tool == "openssl" && !is_among(command, openssl_key_commands)) return outputs;

  const bool names_key_file = add_named_outputs(outputs, tool, command, arguments);

  if (tool == "mkcert") {
    const Text authority_directory = find_variable(environment, "CAROOT");
    outputs.has_other_output |= authority_directory.empty();
    add_key_output(outputs, authority_directory);
  }
  if (!names_key_file) {
    outputs.has_other_output |= is_among(tool, "keytool minisign certutil");
    outputs.has_standard_output = true;
    if (command == "req" || !is_among(tool, printing_tools)) add_key_output(outputs, ".");
  }
  return outputs;
}

bool is_test_output(Text path, Text project_root, Text temporary_directory, Text home) {
  return std::max(measure_prefix(path, project_root), measure_prefix(path, temporary_directory)) >
         measure_prefix(path, home);
}

}  // namespace seedpin
