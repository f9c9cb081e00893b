// The addresses that the run's own processes listen on.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace seedpin {

// A TCP port, or for a Unix socket a hash from 65,536 up.
using ServerId = uint32_t;

constexpr ServerId make_unix_server_id(uint64_t hash) { return 1 << 16 | hash % (1 << 16); }

class ServerSet {
 public:
  void insert(ServerId id) { bits_[id / 64] |= uint64_t{1} << id % 64; }
  bool contains(ServerId id) const { return (bits_[id / 64] >> id % 64 & 1) != 0; }

 private:
  std::array<std::atomic<uint64_t>, (1 << 17) / 64> bits_{};
};

}  // namespace seedpin
