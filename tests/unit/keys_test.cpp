#include "core/keys.h"

#include <doctest/doctest.h>

#include <set>
#include <string>
#include <vector>

#include "core/generator.h"
#include "core/identity.h"
#include "unit/dice.h"

using namespace seedpin;

namespace {

std::string spelled(const Key& key) { return spell(key).c_str(); }

std::string key_of(CountedArguments counted, std::vector<const char*> arguments,
                   const std::string& root = "/p") {
  const std::string executable = root + "/build/t";
  return spelled(
      program_key({root_key(1), counted}, {root, executable, "", arguments, 4711, 4710}));
}

std::string scheduled(std::vector<const char*> arguments, const std::string& root = "/p") {
  return key_of(CountedArguments::all, std::move(arguments), root);
}

}  // namespace

// Saved seeds depend on these. They come from a separate implementation of docs/seeds.md.
TEST_CASE("golden vectors") {
  const Key root = root_key(1);
  CHECK(spelled(root) == "@3d0d2e743e51841fac59b09edcf80956");
  CHECK(scheduled({}) == "@d984cedc7fe414b11ad01e80299ee485");
  CHECK(scheduled({"--case=a"}) == "@0ea94927c12f652704275c45eb494882");
  CHECK(spelled(program_key({root}, {"/p", "python", "/p/tests/a.py", {}})) ==
        "@d8c21a32636eb52654ceb081f240f56b");
  CHECK(spelled(scope_key(1, "login")) == "@1242648d69a3ec36288dd4898b98c305");
  CHECK(subseed(1, "fuzzer") == 2374319332);
  CHECK(stream_word(root, 0) == 0x32eabfc859e63fc8);
  CHECK(stream_word(root, uint64_t{1} << 40) == 0x1bcb1f5436100148);
}

TEST_CASE("different derivations never meet") {
  Dice dice;
  std::vector<Key> keys{root_key(0)};
  std::set<std::string> seen;
  for (uint64_t i = 0; i < 10'000; ++i) {
    const Key parent = keys[dice.word() % keys.size()];
    for (const Label label : {Label::child, Label::thread, Label::repeat}) {
      keys.push_back(derive(parent, label, i));
      REQUIRE(seen.insert(spelled(keys.back())).second);
    }
    REQUIRE(scope_key(dice.word(), spelled(parent)) == parent);
  }
}

TEST_CASE("paths are relative inside the root and bare outside it") {
  CHECK(portable_path("/p/build/t", "/p") == "build/t");
  CHECK(portable_path("/project/t", "/p") == "t");
  CHECK(portable_path("/usr/bin/od", "/") == "od");
  CHECK(scheduled({}, "/a b/c") == scheduled({}));
}

TEST_CASE("outside a scheduler only a test filter counts") {
  CHECK(key_of(CountedArguments::selectors, {"-x", "--port", "80", "word"}) == scheduled({}));
  CHECK(key_of(CountedArguments::selectors, {"--gtest_filter=A.b", "-x"}) ==
        scheduled({"--gtest_filter=A.b"}));
  CHECK(key_of(CountedArguments::none, {"--gtest_filter=A.b"}) == scheduled({}));
}

TEST_CASE("under a scheduler arguments count, but not what varies between runs") {
  CHECK(scheduled({"1"}) != scheduled({"2"}));
  CHECK(scheduled({"-a"}) != scheduled({"-b"}));
  CHECK(scheduled({"40001"}) != scheduled({"40002"}));
  CHECK(scheduled({"/p/data/a"}) != scheduled({"/p/other/a"}));
  CHECK(scheduled({"a", "-vv", "--verbose", "-j8", "--gtest_color=no"}) == scheduled({"a"}));
  CHECK(scheduled({"--in=/a b/data/x", "/a b"}, "/a b") == scheduled({"--in=/p/data/x", "/p"}));
  CHECK(scheduled({"/tmp/tmp.abc", "/tmp/tmp.abc/x"}) == scheduled({"/tmp/tmp.xyz", "/var/y/x"}));
  CHECK(scheduled({"4711", "--port", "40001", "host:40001"}) ==
        scheduled({"4710", "--port", "50002", "host:50002"}));
}

TEST_CASE("a library's workers do not shift the test's threads") {
  const auto index_after = [](int workers) {
    ThreadIndexer indexer;
    for (int i = 0; i < workers; ++i) indexer.next(0x1000);
    return indexer.next(0x2000);
  };
  CHECK(index_after(1) == index_after(63));

  Dice dice;
  ThreadIndexer indexer;
  std::set<uint64_t> seen;
  for (int i = 0; i < 1000; ++i) REQUIRE(seen.insert(indexer.next(dice.word() % 9)).second);
}
