#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

namespace trihit {

// Counts bytes against a limit. Any thread may use it.
class MemoryBudget {
 public:
  // Holds its bytes until it is destroyed. It must not outlive its budget.
  class Reservation {
   public:
    Reservation() = default;
    Reservation(Reservation&& other) noexcept { *this = std::move(other); }
    Reservation& operator=(Reservation&& other) noexcept;
    ~Reservation() { Resize(0); }

    // Corrects an estimate to the bytes really in use, without checking the limit.
    void Resize(uint64_t bytes);

   private:
    friend MemoryBudget;

    MemoryBudget* budget_ = nullptr;
    uint64_t bytes_ = 0;
  };

  explicit MemoryBudget(uint64_t limit) : limit_(limit) {}

  // Returns nothing if fewer than `bytes` are free.
  std::optional<Reservation> Reserve(uint64_t bytes);

  uint64_t used() const { return used_; }
  uint64_t limit() const { return limit_; }
  uint64_t free() const { return limit_ - std::min(used(), limit_); }

 private:
  const uint64_t limit_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace trihit
