// Puts the children of launchers back in the order they were started in. Two identical workers
// race to load, and the one that was started first must claim its key first.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace seedpin {

using Ticket = uint32_t;  // Zero is no ticket.

class TicketQueue {
 public:
  Ticket take() {
    const Ticket ticket = issued_.fetch_add(1) + 1;
    slot(ticket) = ticket;
    return ticket;
  }

  void give_up(Ticket ticket) {
    if (ticket != 0) slot(ticket).compare_exchange_strong(ticket, 0);
  }

  // A ticket that was taken before `ticket` and is still held, or zero.
  Ticket ahead_of(Ticket ticket) const {
    for (const std::atomic<Ticket>& held : held_) {
      if (const Ticket other = held; other != 0 && other < ticket) return other;
    }
    return 0;
  }

 private:
  std::atomic<Ticket>& slot(Ticket ticket) { return held_[ticket % held_.size()]; }

  std::atomic<Ticket> issued_ = 0;
  std::array<std::atomic<Ticket>, 256> held_{};
};

}  // namespace seedpin
