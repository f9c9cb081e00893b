#include "state/descriptors.h"

#include <unistd.h>

#include "clock/timers.h"
#include "os/shared_run.h"
#include "os/system.h"
#include "state/servers.h"
#include "state/stdio.h"
#include "state/wakeups.h"

namespace seedpin::descriptors {
namespace {

static_assert(std::atomic<Description>::is_always_lock_free && RunState::channel_count <= 1 << 16);

constinit std::atomic<unsigned> highest_known = 0;

void remember(unsigned fd, Description description) {
  for (unsigned seen = highest_known;
       seen < fd && !highest_known.compare_exchange_weak(seen, fd);) {
  }
  known[fd].store(description, std::memory_order_relaxed);
}

Description look_at(int fd) {
  const auto [kind, id] = os::identify(fd);
  // All event descriptors share an inode, but forks keep their numbers.
  const size_t channel =
      kind == os::FileKind::event
          ? wakeups::channel(wakeups::Medium::event,
                             static_cast<uint64_t>(process.pid_at_exec) << 20 ^ fd)
          : wakeups::channel(wakeups::Medium::descriptor, id);
  return {kind, static_cast<uint16_t>(channel)};
}

Description check_connection(int fd) {
  const Description description = look_at(fd);
  if (description.kind == os::FileKind::closed) return description;
  remember(fd, description);
  if (description.kind == os::FileKind::channel) servers::record_external_contact();
  return description;
}

}  // namespace

SEEDPIN_TABLE constinit std::array<std::atomic<Description>, 65536> known;

Description describe(int fd) {
  const auto index = static_cast<unsigned>(fd);
  if (!engage()) return {os::FileKind::plain};
  if (index >= known.size()) return look_at(fd);

  Description description = known[index].load(std::memory_order_relaxed);
  if (description.kind == os::FileKind::connecting) return check_connection(fd);
  // A close that went unseen must never turn a file's contents into random bytes.
  const bool is_doubtful =
      description.kind == os::FileKind::kernel_uuid ||
      (description.kind == os::FileKind::random_device && !os::is_random_device(fd));
  if (description.kind != os::FileKind::closed && !is_doubtful) return description;

  description = look_at(fd);
  remember(index, description);
  return description;
}

void expect_external_server(int fd) {
  if (static_cast<unsigned>(fd) >= known.size()) return;
  remember(fd, {os::FileKind::connecting});
  check_connection(fd);
}

void saw_plain_file(int fd) {
  if (static_cast<unsigned>(fd) < known.size()) remember(fd, {os::FileKind::plain});
}

int forget(int fd) {
  const auto index = static_cast<unsigned>(fd);
  if (index <= highest_known.load(std::memory_order_relaxed)) {
    known[index].store({}, std::memory_order_relaxed);
  }
  // A vfork child shares the table, but closes only its own copy of the timer.
  if (clock::timers::has_descriptor_timer() && fd >= 0 && os::process_id() == process.pid) {
    clock::timers::remove({clock::timers::Kind::descriptor, index});
  }
  return fd;
}

int opened(int fd) {
  forget(fd);
  // Without remembering it: this may be a vfork child that is setting up its own input.
  if (fd == STDIN_FILENO && engage() && os::identify(fd).kind == os::FileKind::random_device) {
    stdio::hook();
  }
  return fd;
}

void forget_range(unsigned first, unsigned last) {
  for (unsigned fd = first; fd <= std::min(last, highest_known.load()); ++fd) {
    forget(static_cast<int>(fd));
  }
}

int reserved() {
  const RunAddress& address = process.run_address;
  return address.pid == process.pid && address.pid == os::process_id() && os::can_attach(address)
             ? address.descriptor
             : -1;
}

void send_end_of_file(int fd) {
  if (static_cast<unsigned>(fd) > highest_known.load(std::memory_order_relaxed)) return;
  const Description file = known[fd].load(std::memory_order_relaxed);
  if (file.kind != os::FileKind::channel) return;
  // A timer that closes a connection was not just a heartbeat.
  clock::confirm_tentative_step();
  wakeups::send_on(file.channel);
}

int before_close(int fd) {
  send_end_of_file(fd);
  if (thread.reporting_queue == fd) thread.reporting_queue.reset();
  return fd == process.run_address.descriptor && fd == reserved() ? -1 : forget(fd);
}

}  // namespace seedpin::descriptors
