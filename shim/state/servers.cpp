#include "state/servers.h"

#include <cerrno>

#include "core/addresses.h"
#include "state/descriptors.h"
#include "state/wakeups.h"

namespace seedpin::servers {

void record_listener(int fd) {
  if (!engage() || process.is_skipped) return;
  if (const std::optional<ServerId> id = os::get_server_id(fd)) process.run->servers.insert(*id);
}

void before_connect(const sockaddr* address, socklen_t size) {
  if (!engage() || !clock::is_counting()) return;
  if (const std::optional<ServerId> id = os::get_server_id(address, size)) {
    wakeups::send_on(wakeups::channel(wakeups::Medium::descriptor, os::get_listener_channel(*id)));
  }
}

void after_connect(int fd, const sockaddr* address, socklen_t size, int error) {
  if ((error != 0 && error != EINPROGRESS && error != EINTR) || !process.pins_wall_clock ||
      !process.run->clock.has_default_epoch || is_system_service(address, size)) {
    return;
  }
  const std::optional<ServerId> id = os::get_server_id(address, size);
  if (id && !process.run->servers.contains(*id) && !os::is_datagram_socket(fd)) {
    descriptors::expect_external_server(fd);
  }
}

void record_external_contact() {
  if (clock::follow_real_time()) note(Gap::external_server);
}

}  // namespace seedpin::servers
