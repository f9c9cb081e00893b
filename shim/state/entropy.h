// Seeded bytes, and the cases in which they give way to real ones.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/generator.h"
#include "os/cpu.h"
#include "state/process.h"
#include "state/thread.h"
#include "state/tracing.h"

namespace seedpin::entropy {

bool is_seeded_slowly();
bool is_writable_slowly(void* buffer, size_t size);

inline bool is_seeded() {
  if (thread.is_engaged && process.entropy_gate.is_open()) [[likely]] {
    return true;
  }
  return is_seeded_slowly();
}

// For a value that the program is about to get.
inline uint64_t drawn(uint64_t value, unsigned bits = 64) {
  if (process.trace != nullptr) [[unlikely]] {
    return tracing::drew_number(value, bits);
  }
  return value;
}

// The top `bits` of the stream's next word.
inline uint64_t next_word(Stream& stream, unsigned bits = 64) {
  return drawn(stream_word(stream.key, os::post_add(stream.next, 1)) >> (64 - bits), bits);
}

[[gnu::always_inline]] inline void fill(void* buffer, size_t size) {
  check_output(buffer, size);
  const uint64_t index = os::post_add(thread.bytes.next, words_in(size));
  size > 128 ? os::wide_stream_bytes(thread.bytes.key, index, buffer, size)
             : stream_bytes(thread.bytes.key, index, buffer, size);
  if (process.trace != nullptr) [[unlikely]] {
    tracing::drew_bytes(buffer, size);
  }
}

// For functions that cannot fail.
void fill_seeded_or_real(void* buffer, size_t size);

inline uintptr_t page_of(const void* address) {
  return reinterpret_cast<uintptr_t>(address) | 4095;
}

// Whether to answer a request for bytes in place of the kernel. Bad buffers are left to the kernel,
// for its EFAULT. Asking it about a page takes a system call, so the last answer is kept.
inline bool answers(void* buffer, size_t size) {
  if (!is_seeded()) return false;
  const uintptr_t first = page_of(buffer);
  if (first == thread.writable_page && first == page_of(static_cast<char*>(buffer) + size - 1)) {
    [[likely]] return true;
  }
  return is_writable_slowly(buffer, size);
}

void test_cancel();

// For answers to calls at which a thread can be cancelled.
inline void cancellation_point() {
  if (!os::is_single_threaded()) test_cancel();
}

// The kernel's limit for one call.
constexpr size_t largest_transfer = 0x7FFFF000;

template <class Call>
ssize_t getrandom(void* buffer, size_t size, unsigned flags, Call real) {
  constexpr unsigned nonblock_random_insecure = 7;
  constexpr unsigned random_insecure = 6;
  const bool valid =
      flags <= nonblock_random_insecure && (flags & random_insecure) != random_insecure;
  const size_t count = std::min(size, largest_transfer);
  if (!valid || !answers(buffer, count)) [[unlikely]] {
    return real();
  }
  fill(buffer, count);
  return static_cast<ssize_t>(count);
}

// The 16 bytes that the kernel leaves on a new program's stack.
void seed_startup_bytes(void* bytes);

using Uuid = std::array<unsigned char, 16>;
Uuid random_uuid();

// The seed is public, so a process that talks to the outside must stop using it. It also gets the
// real date, against which its TLS library then verifies certificates.
bool watches_peers();
void meet_public_peer();
void before_contacting(const sockaddr* address, socklen_t size);
void check_inherited_sockets();

}  // namespace seedpin::entropy
