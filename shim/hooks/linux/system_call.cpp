#include "hooks/linux/system_call.h"

#include <linux/sched.h>
#include <sys/syscall.h>

#include "hooks/clock.h"
#include "hooks/fork.h"
#include "hooks/linux/epoll.h"
#include "hooks/linux/exec.h"
#include "hooks/linux/futex.h"
#include "hooks/linux/splice.h"
#include "hooks/linux/statx.h"
#include "hooks/linux/timers.h"
#include "hooks/processes.h"
#include "hooks/queues.h"
#include "hooks/signals.h"
#include "hooks/sleep.h"
#include "hooks/sockets.h"
#include "hooks/stat.h"
#include "hooks/timers.h"
#include "hooks/utime.h"
#include "state/address_limit.h"

namespace seedpin {
namespace {

using Call = const SystemCall&;
using ConstTime = const timespec*;

// A child on a new or shared stack cannot return through a frame of ours.
bool is_plain_fork(uint64_t flags, uint64_t stack) {
  return (flags & (CLONE_VM | CLONE_SETTLS)) == 0 && stack == 0;
}

bool is_fork(long number, long first, long last) {
  if (number == SYS_clone) return is_plain_fork(first, last);
  const auto* arguments = reinterpret_cast<const clone_args*>(first);
  return arguments != nullptr && last >= CLONE_ARGS_SIZE_VER0 &&
         is_plain_fork(arguments->flags, arguments->stack);
}

long read_vector(Call c) { return transfers::read_parts(c[0], transfers::buffers(c[1], c[2]), c); }

long create_timer(Call c) {
  const long result = c();
  if (result == 0) add_posix_timer(*c.get<const int*>(2), c[0]);
  return result;
}

long exchange_until(Call c) {
  const Wait wait = Wait::until(CLOCK_REALTIME, c[4]);
  return exchange(wait, ETIMEDOUT, c.with(4, wait.deadline()));
}

long execute(Call c, Launch::Kind kind, const char* path, size_t name_index) {
  return launch(kind, path, {c[name_index], c[name_index + 1], c[name_index + 2]},
                [&](const Command& pinned) {
                  return static_cast<int>(c.with(name_index, pinned.name)
                                              .with(name_index + 1, pinned.arguments)
                                              .with(name_index + 2, pinned.environment)());
                });
}

long execute_at(Call c) {
  return with_path_at(c[0], c[1], [&](const char* path) {
    return execute(c, Launch::Kind::exec_descriptor, path, 1);
  });
}

long exchange_limits(Call c) {
  return address_limit::exchange(c[1], c[2], c[3], [&](const rlimit* limit, rlimit* previous) {
    return c.with(2, limit).with(3, previous)();
  });
}

}  // namespace

// A switch, because an array of functions would cost each process its relocations.
#define SEEDPIN_ON(name, ...) \
  case SYS_##name:            \
    return []([[maybe_unused]] Call c) -> long { return __VA_ARGS__; }

SystemCallHandler find_system_call_handler(long number) {
  using file_times::show_status;
  switch (number) {
    SEEDPIN_ON(getrandom, entropy::getrandom(c[0], c[1], c[2], c));

    SEEDPIN_ON(clock_gettime, answer_clock_gettime(c[0], c[1], c));
    SEEDPIN_ON(gettimeofday, answer_gettimeofday(c[0], c[1], c));
    SEEDPIN_ON(clock_settime, refuse_to_set_clock(c));
    SEEDPIN_ON(settimeofday, refuse_to_set_clock(c));

    SEEDPIN_ON(nanosleep, sleep_setting_errno(CLOCK_MONOTONIC, 0, c[0], c[1], c.replacing(0)));
    SEEDPIN_ON(clock_nanosleep, sleep_setting_errno(c[0], c[1], c[2], c[3], c.replacing(2)));
    SEEDPIN_ON(futex, call_futex(c));
    SEEDPIN_ON(futex_waitv, wait_on_futexes(c));
    SEEDPIN_ON(futex_wait, wait_on_futex(c, c[5], 4));
    SEEDPIN_ON(futex_wake, (wakeups::send(c[0]), c()));
    SEEDPIN_ON(mq_timedsend, exchange_until(c));
    SEEDPIN_ON(mq_timedreceive, exchange_until(c));
    SEEDPIN_ON(msgsnd, exchange(c));
    SEEDPIN_ON(msgrcv, exchange(c));
    SEEDPIN_ON(semop, exchange(c));
    SEEDPIN_ON(semtimedop, operate_on_semaphores(c[1], c[2], c[3], c));

    SEEDPIN_ON(prlimit64, exchange_limits(c));

    SEEDPIN_ON(setitimer, set_interval_timer(c[0], c[1], c));
    SEEDPIN_ON(timer_create, create_timer(c));
    SEEDPIN_ON(timer_settime, set_posix_timer(c.get<int>(0), c[1], c[2], c.replacing(2)));
    SEEDPIN_ON(timer_delete, (clock::timers::remove(get_timer_id(c.get<int>(0))), c()));
    SEEDPIN_ON(timerfd_settime, set_descriptor_timer(c[0], c[1], c[2], c.replacing(2)));

    SEEDPIN_ON(ppoll, poll_descriptors(c[0], c[1], c.get<ConstTime>(2), c));
    SEEDPIN_ON(pselect6, select_descriptors(c[0], c[1], c.get<ConstTime>(4), c));
    SEEDPIN_ON(epoll_ctl, watch_descriptor(c[0], c[1], c[2], c[3], c()));
    SEEDPIN_ON(epoll_pwait, wait_for_events(c[0], c[1], c.get<int>(3), c));
    SEEDPIN_ON(epoll_pwait2, wait_for_events(c[0], c[1], c.get<ConstTime>(3), c));

    SEEDPIN_ON(read, transfers::read(c[0], c[1], c[2], c));
    SEEDPIN_ON(pread64, c.get<long>(3) < 0 ? c() : transfers::read(c[0], c[1], c[2], c));
    SEEDPIN_ON(readv, read_vector(c));
    SEEDPIN_ON(preadv, c.get<long>(3) < 0 ? c() : read_vector(c));
    SEEDPIN_ON(preadv2, c.get<long>(3) < -1 ? c() : read_vector(c));
    SEEDPIN_ON(write, transfers::write(c[0], c[1], c[2], c));
    SEEDPIN_ON(writev, transfers::write_parts(c[0], transfers::buffers(c[1], c[2]), c));
    SEEDPIN_ON(sendfile, copy_between(c[1], c[0], c[3], c));
    SEEDPIN_ON(splice, c.get<long>(3) != 0 ? c() : copy_between(c[0], c[2], c[4], c));

    SEEDPIN_ON(openat, descriptors::opened(static_cast<int>(c())));
    SEEDPIN_ON(dup, descriptors::opened(static_cast<int>(c())));
    SEEDPIN_ON(dup3, descriptors::opened(static_cast<int>(c())));
    SEEDPIN_ON(close, c.with(0, descriptors::before_close(c[0]))());
    SEEDPIN_ON(close_range,
               descriptors::close_around_reserved(c[0], c[1], [&](unsigned first, unsigned last) {
                 return c.with(0, first).with(1, last)();
               }));

    SEEDPIN_ON(bind, finish_binding(c[0], c()));
    SEEDPIN_ON(listen, finish_binding(c[0], c()));
    SEEDPIN_ON(connect, connect_socket(c[0], c[1], c[2], c));
    SEEDPIN_ON(accept, finish_accept(c[0], c()));
    SEEDPIN_ON(accept4, finish_accept(c[0], c()));
    SEEDPIN_ON(shutdown, (descriptors::send_end_of_file(c[0]), c()));
    SEEDPIN_ON(setsockopt, (record_socket_option(c[1], c[2]), c()));
    SEEDPIN_ON(sendto, send_to(c[0], c[1], c[2], c[3], c[4], c[5], c));
    SEEDPIN_ON(sendmsg, transfers::write_parts(c[0], before_sending(c[1]), c, may_block(c[2])));
    SEEDPIN_ON(sendmmsg, send_messages(c[0], c.get<mmsghdr*>(1), c[2], c[3], c));
    SEEDPIN_ON(recvfrom, receive(c[0], c[3], c));
    SEEDPIN_ON(recvmsg, receive_message(c[0], c[1], c[2], c));
    SEEDPIN_ON(recvmmsg, receive_messages(c[0], c.get<mmsghdr*>(1), c[3], c));

    SEEDPIN_ON(fstat, show_descriptor_status(c[0], c.get<struct stat*>(1), c()));
    SEEDPIN_ON(newfstatat, show_status({c[0], c[1]}, c.get<struct stat*>(2), c()));
    SEEDPIN_ON(statx, show_extended_status({c[0], c[1]}, c[4], c()));
    SEEDPIN_ON(utimensat, set_times({c[0], c[1], c[3]}, c[2], c.replacing(2)));

    SEEDPIN_ON(kill, (before_kill(c[0], c[1]), c()));
    SEEDPIN_ON(tgkill, (before_kill(c[0], c[2]), c()));
    SEEDPIN_ON(rt_sigsuspend, took_signal(static_cast<int>(c())));
    SEEDPIN_ON(rt_sigtimedwait, wait_for_signal(c[2], c));

    SEEDPIN_ON(execve, execute(c, Launch::Kind::exec, c[0], 0));
    SEEDPIN_ON(execveat, execute_at(c));
    SEEDPIN_ON(wait4, wait_for_child(c[1], c[2], c.replacing(1)));
    SEEDPIN_ON(waitid, wait_for_child_info(c[2], c[3], c.replacing(2)));
    SEEDPIN_ON(exit_group, (children::before_exit(), c()));

#ifdef SYS_open  // Newer architectures lack these.
    SEEDPIN_ON(time, answer_time(c[0], c));
    SEEDPIN_ON(alarm, (set_alarm({{}, {c.get<unsigned>(0), 0}}), c()));
    SEEDPIN_ON(pause, took_signal(static_cast<int>(c())));
    SEEDPIN_ON(poll, poll_descriptors(c[0], c[1], c.get<int>(2), c));
    SEEDPIN_ON(select, select_descriptors(c[0], c[1], c.get<const timeval*>(4), c));
    SEEDPIN_ON(epoll_wait, wait_for_events(c[0], c[1], c.get<int>(3), c));
    SEEDPIN_ON(open, descriptors::opened(static_cast<int>(c())));
    SEEDPIN_ON(dup2, descriptors::opened(static_cast<int>(c())));
    SEEDPIN_ON(stat, show_status({AT_FDCWD, c[0]}, c.get<struct stat*>(1), c()));
    SEEDPIN_ON(lstat, show_status({AT_FDCWD, c[0]}, c.get<struct stat*>(1), c()));
    SEEDPIN_ON(utime, set_coarse_times({AT_FDCWD, c[0]}, c.get<const utimbuf*>(1), c));
    SEEDPIN_ON(utimes, set_coarse_times({AT_FDCWD, c[0]}, c.get<const timeval*>(1), c));
    SEEDPIN_ON(futimesat, set_coarse_times({c[0], c[1]}, c.get<const timeval*>(2), c));
    SEEDPIN_ON(fork, fork_with(c));
#endif
    default:
      return nullptr;
  }
}

#undef SEEDPIN_ON

[[gnu::noinline]] long make_system_call(const SystemCall& call) {
  const SystemCallHandler handler = find_system_call_handler(call.get_number());
  return handler != nullptr ? handler(call) : call();
}

long make_kernel_call(const SystemCall& call) {
  const long result = make_system_call(call);
  return result == -1 ? -errno : result;
}

SEEDPIN_DEFINE(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
  if (number != SYS_clone && number != SYS_clone3) {
    return make_system_call({number, {a, b, c, d, e, f}});
  }
  if (is_fork(number, a, b)) return fork_with(SystemCall(number, {a, b, c, d, e, f}));
  return SEEDPIN_LIBC(syscall)(number, a, b, c, d, e, f);
}

}  // namespace seedpin
