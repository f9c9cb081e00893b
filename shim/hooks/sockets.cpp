// Sockets carry time, and a public peer ends seeded entropy.

#include "hooks/sockets.h"

#include "file_times/file_times.h"
#include "os/descriptors.h"
#include "os/hook.h"
#include "state/readiness.h"

namespace seedpin {
namespace {

int adopt_connection(int fd) {
  if (fd >= 0 && entropy::watches_peers() && os::has_public_peer(fd)) entropy::meet_public_peer();
  return descriptors::forget(fd);
}

void show_packet_time(int type, void* data, size_t size) {
  if (type == SCM_TIMESTAMP && size >= sizeof(timeval)) {
    auto& time = *static_cast<timeval*>(data);
    time = to_timeval(file_times::show_kernel_time(to_nanos(from_timeval(time))));
  } else if (type == os::precise_packet_time && size >= sizeof(timespec)) {
    auto& time = *static_cast<timespec*>(data);
    time = to_timespec(file_times::show_kernel_time(to_nanos(time)));
  }
}

}  // namespace

transfers::Buffers before_sending(const msghdr* message) {
  if (message == nullptr) return {};
  entropy::before_contacting(static_cast<const sockaddr*>(message->msg_name), message->msg_namelen);
  return transfers::buffers(message->msg_iov, static_cast<long>(message->msg_iovlen));
}

// Servers hand their connections to workers in control messages.
void after_receiving(const msghdr& message) {
  auto* next = static_cast<char*>(message.msg_control);
  for (size_t left = next != nullptr ? message.msg_controllen : 0; left >= sizeof(cmsghdr);) {
    auto* header = reinterpret_cast<cmsghdr*>(next);
    if (header->cmsg_len < sizeof *header) return;
    const size_t data_size = header->cmsg_len - CMSG_LEN(0);
    if (header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
      const auto* fds = reinterpret_cast<const int*>(CMSG_DATA(header));
      for (const int fd : std::span(fds, data_size / sizeof(int))) adopt_connection(fd);
    } else if (header->cmsg_level == SOL_SOCKET) {
      show_packet_time(header->cmsg_type, CMSG_DATA(header), data_size);
    }
    const size_t size = std::min(left, size_t{CMSG_SPACE(data_size)});
    next += size;
    left -= size;
  }
}

void record_socket_option(int level, int option) {
  if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO)) {
    transfers::saw_socket_timeout();
  }
}

int finish_binding(int fd, long result) {
  if (result == 0) servers::record_listener(fd);
  return static_cast<int>(result);
}

int finish_accept(int listener, long fd) {
  if (fd >= 0) readiness::receive(listener);
  return adopt_connection(static_cast<int>(fd));
}

SEEDPIN_HOOK(int, bind, int fd, const sockaddr* address, socklen_t size) {
  return finish_binding(fd, real_bind(fd, address, size));
}

SEEDPIN_HOOK(int, listen, int fd, int backlog) {
  return finish_binding(fd, real_listen(fd, backlog));
}

SEEDPIN_HOOK(int, connect, int fd, const sockaddr* address, socklen_t size) {
  return connect_socket(fd, address, size, [=] { return real_connect(fd, address, size); });
}

SEEDPIN_HOOK(int, accept, int fd, sockaddr* address, socklen_t* size) {
  return finish_accept(fd, real_accept(fd, address, size));
}

SEEDPIN_HOOK(int, shutdown, int fd, int direction) {
  descriptors::send_end_of_file(fd);
  return real_shutdown(fd, direction);
}

SEEDPIN_HOOK(int, setsockopt, int fd, int level, int option, const void* value, socklen_t size) {
  record_socket_option(level, option);
  return real_setsockopt(fd, level, option, value, size);
}

SEEDPIN_HOOK(ssize_t, send, int fd, const void* buffer, size_t size, int flags) {
  return transfers::write(
      fd, buffer, size, [=] { return real_send(fd, buffer, size, flags); }, may_block(flags));
}

SEEDPIN_HOOK(ssize_t, sendto, int fd, const void* buffer, size_t size, int flags,
             const sockaddr* address, socklen_t length) {
  return send_to(fd, buffer, size, flags, address, length,
                 [=] { return real_sendto(fd, buffer, size, flags, address, length); });
}

SEEDPIN_HOOK(ssize_t, sendmsg, int fd, const msghdr* message, int flags) {
  return transfers::write_parts(
      fd, before_sending(message), [=] { return real_sendmsg(fd, message, flags); },
      may_block(flags));
}

SEEDPIN_HOOK(ssize_t, recv, int fd, void* buffer, size_t size, int flags) {
  return receive(fd, flags, [=] { return real_recv(fd, buffer, size, flags); });
}

SEEDPIN_HOOK(ssize_t, recvfrom, int fd, void* buffer, size_t size, int flags, sockaddr* address,
             socklen_t* length) {
  return receive(fd, flags,
                 [=] { return real_recvfrom(fd, buffer, size, flags, address, length); });
}

SEEDPIN_HOOK(ssize_t, recvmsg, int fd, msghdr* message, int flags) {
  return receive_message(fd, message, flags, [=] { return real_recvmsg(fd, message, flags); });
}

}  // namespace seedpin
