#include "state/transfers.h"

#include <cerrno>
#include <climits>

#include "clock/timers.h"
#include "core/addresses.h"
#include "state/entropy.h"
#include "state/lineage.h"
#include "state/wakeups.h"

namespace seedpin::transfers {
namespace {

using os::FileKind;

constinit std::atomic<bool> has_socket_timeouts = false;

std::optional<ssize_t> read_random_device(Buffers buffers) {
  entropy::cancellation_point();
  size_t total = 0;
  for (const iovec& buffer : buffers) {
    const size_t size = std::min(buffer.iov_len, entropy::largest_transfer - total);
    if (size == 0) continue;
    if (buffer.iov_len > SSIZE_MAX || !entropy::answers(buffer.iov_base, size)) break;
    entropy::fill(buffer.iov_base, size);
    total += size;
  }
  return total > 0 ? std::optional<ssize_t>(total) : std::nullopt;
}

// The kernel has said how much to read from where, and made up a new UUID for this very call.
void replace_uuid(int fd, Buffers buffers, size_t count) {
  FixedText<40> line;
  const entropy::Uuid uuid = entropy::random_uuid();
  for (size_t i = 0; i < uuid.size(); ++i) {
    constexpr Text digits = "0123456789abcdef";
    line << (i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "") << digits.substr(uuid[i] >> 4, 1)
         << digits.substr(uuid[i] & 15, 1);
  }
  line << "\n";
  const size_t end = std::clamp(os::file_position(fd), count, std::max(count, line.text().size()));
  Text part = line.text().substr(end - count, count);
  for (const iovec& buffer : buffers) {
    part.remove_prefix(part.copy(static_cast<char*>(buffer.iov_base), buffer.iov_len));
  }
}

void credit_socket_timeout(int fd, int option, ssize_t result, bool may_block) {
  if (result >= 0 || errno != EAGAIN || !may_block || !has_socket_timeouts ||
      !clock::is_counting()) {
    return;
  }
  clock::step_to(saturating_add(clock::get_time(), os::blocking_timeout(fd, option)),
                 StepCause::timeout);
}

}  // namespace

Buffers buffers(const iovec* first, long count) {
  return first != nullptr && count > 0 && count <= IOV_MAX
             ? Buffers(first, static_cast<size_t>(count))
             : Buffers();
}

void saw_socket_timeout() { has_socket_timeouts = engage(); }

std::optional<ssize_t> before_read(descriptors::Description file, Buffers buffers) {
  if (file.kind == FileKind::channel) lineage::stop_holding_up_siblings();
  return file.kind == FileKind::random_device ? read_random_device(buffers) : std::nullopt;
}

void after_read(int fd, descriptors::Description file, Buffers buffers, ssize_t result,
                bool may_block) {
  if (file.kind == FileKind::kernel_uuid && result > 0 && entropy::is_seeded()) {
    replace_uuid(fd, buffers, static_cast<size_t>(result));
  }
  if (!os::carries_time(file.kind)) return;
  if (result >= 0) {
    clock::record_activity();
    wakeups::receive_on(file.channel);
  }
  if (result < 0 ? errno == EINTR : file.kind == FileKind::event) wakeups::receive_signal();
  if (file.kind == FileKind::event) clock::timers::expire_descriptor_timers();
  credit_socket_timeout(fd, SO_RCVTIMEO, result, may_block);
}

// An event loop also wakes itself, which must not turn a tentative step into a firm one.
void before_write(descriptors::Description file) {
  if (os::carries_time(file.kind)) wakeups::send_on(file.channel, file.kind == FileKind::event);
}

void after_write(int fd, Buffers buffers, ssize_t result, bool may_block) {
  credit_socket_timeout(fd, SO_SNDTIMEO, result, may_block);
  if (result <= 0 || buffers.empty() || !process.is_pinned()) return;
  // A proxy on a private address may lead anywhere. The handshake waits for its answer.
  const Text start(static_cast<const char*>(buffers[0].iov_base),
                   std::min<size_t>(result, buffers[0].iov_len));
  if (opens_public_tunnel(start) && os::is_socket(fd)) entropy::meet_public_peer();
}

}  // namespace seedpin::transfers
