#include "server/runtime/memory_budget.h"

namespace trihit {

MemoryBudget::Reservation& MemoryBudget::Reservation::operator=(Reservation&& other) noexcept {
  Resize(0);
  budget_ = std::exchange(other.budget_, nullptr);
  bytes_ = std::exchange(other.bytes_, 0);
  return *this;
}

void MemoryBudget::Reservation::Resize(uint64_t bytes) {
  // The difference wraps around when the reservation shrinks, and the sum wraps back.
  if (budget_ != nullptr) budget_->used_ += bytes - std::exchange(bytes_, bytes);
}

std::optional<MemoryBudget::Reservation> MemoryBudget::Reserve(uint64_t bytes) {
  uint64_t used = used_;
  do {
    if (bytes > limit_ - std::min(used, limit_)) return std::nullopt;
  } while (!used_.compare_exchange_weak(used, used + bytes));
  Reservation reservation;
  reservation.budget_ = this;
  reservation.bytes_ = bytes;
  return reservation;
}

}  // namespace trihit
