// The mkstemp family, which draws its names inside libc.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "os/hook.h"
#include "os/system.h"
#include "state/entropy.h"

namespace seedpin {
namespace {

constexpr Text placeholder = "XXXXXX";

// Where the random letters go, or null to leave the call, and its errors, to libc.
char* letters_in(char* pattern, int suffix_size = 0) {
  if (pattern == nullptr || suffix_size < 0 || !entropy::is_seeded()) return nullptr;
  Text stem = pattern;
  stem.remove_suffix(std::min<size_t>(suffix_size, stem.size()));
  return stem.ends_with(placeholder) ? pattern + stem.size() - placeholder.size() : nullptr;
}

// Takes one draw however many names are taken, so that files left by an earlier run do not shift
// the stream.
template <class Create>
int create_uniquely(char* letters, Create create) {
  constexpr Text alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const Key names{entropy::next_word(thread.bytes)};
  const int errno_before = errno;
  for (uint64_t attempt = 0; attempt < TMP_MAX; ++attempt) {
    uint64_t word = stream_word(names, attempt);
    for (size_t i = 0; i < placeholder.size(); ++i, word /= alphabet.size()) {
      letters[i] = alphabet[word % alphabet.size()];
    }
    const int result = create();
    if (result >= 0) errno = errno_before;
    if (result >= 0 || errno != EEXIST) return result;
  }
  return -1;
}

template <class Call>
int create_file(char* pattern, int suffix_size, int flags, Call real) {
  char* letters = letters_in(pattern, suffix_size);
  if (letters == nullptr) return real();
  const int all_flags = (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL;
  return create_uniquely(letters, [&] { return SEEDPIN_LIBC(open)(pattern, all_flags, 0600); });
}

}  // namespace

#define SEEDPIN_MKSTEMP_HOOKS(wide)                                                               \
  SEEDPIN_HOOK(int, mkstemp##wide, char* pattern) {                                               \
    return create_file(pattern, 0, 0, [=] { return real_mkstemp##wide(pattern); });               \
  }                                                                                               \
  SEEDPIN_HOOK(int, mkostemp##wide, char* pattern, int flags) {                                   \
    return create_file(pattern, 0, flags, [=] { return real_mkostemp##wide(pattern, flags); });   \
  }                                                                                               \
  SEEDPIN_HOOK(int, mkstemps##wide, char* pattern, int suffix) {                                  \
    return create_file(pattern, suffix, 0, [=] { return real_mkstemps##wide(pattern, suffix); }); \
  }                                                                                               \
  SEEDPIN_HOOK(int, mkostemps##wide, char* pattern, int suffix, int flags) {                      \
    return create_file(pattern, suffix, flags,                                                    \
                       [=] { return real_mkostemps##wide(pattern, suffix, flags); });             \
  }

SEEDPIN_EACH_WIDTH(SEEDPIN_MKSTEMP_HOOKS)

SEEDPIN_HOOK(char*, mkdtemp, char* pattern) {
  char* letters = letters_in(pattern);
  if (letters == nullptr) return real_mkdtemp(pattern);
  return create_uniquely(letters, [=] { return SEEDPIN_LIBC(mkdir)(pattern, 0700); }) == 0
             ? pattern
             : nullptr;
}

namespace {

// For the functions that only pick a name. libc has found the folder and put in its own letters.
char* rename_unused(char* name) {
  if (name == nullptr || Text(name).size() < placeholder.size() || !entropy::is_seeded()) {
    return name;
  }
  create_uniquely(name + Text(name).size() - placeholder.size(), [=] {
    struct stat status{};
    errno = EEXIST;
    return os::file_status(AT_FDCWD, name, AT_SYMLINK_NOFOLLOW, status) ? -1 : 0;
  });
  return name;
}

}  // namespace

SEEDPIN_HOOK(char*, mktemp, char* pattern) { return rename_unused(real_mktemp(pattern)); }

SEEDPIN_HOOK(char*, tmpnam, char* buffer) { return rename_unused(real_tmpnam(buffer)); }

SEEDPIN_HOOK(char*, tempnam, const char* folder, const char* prefix) {
  return rename_unused(real_tempnam(folder, prefix));
}

}  // namespace seedpin
