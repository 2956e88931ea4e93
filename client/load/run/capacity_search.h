#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace trihit::load {

// Finds the highest load, from 1 to `limit`, that passes: by doubling or halving until it has one
// that passes and one that fails, and then by bisection until they are within 5%.
class CapacitySearch {
 public:
  CapacitySearch(uint32_t first, uint32_t limit) : first_(first), limit_(limit) {}

  // The load to try, or nothing once the search is over.
  std::optional<uint32_t> Next() const {
    if (doubts()) return doubted_;
    if (lowest_failed_ == 0) {
      if (highest_passed_ == limit_) return std::nullopt;
      return std::min(highest_passed_ == 0 ? first_ : 2 * highest_passed_, limit_);
    }
    const uint32_t gap = lowest_failed_ - highest_passed_;
    if (gap <= std::max(1U, highest_passed_ / 20)) return std::nullopt;
    return highest_passed_ + gap / 2;
  }

  // Records the outcome of the load that Next gave. A load must fail twice, since one stall of the
  // machine would otherwise rule out everything above it.
  void Record(bool passed) {
    const uint32_t load = *Next();
    const bool second_try = doubts();
    doubted_ = 0;
    if (passed) {
      highest_passed_ = load;
    } else {
      (second_try ? lowest_failed_ : doubted_) = load;
    }
  }

  // Whether the last load failed for the first time, and will be tried again.
  bool doubts() const { return doubted_ != 0; }

 private:
  uint32_t first_;
  uint32_t limit_;
  // Each is 0 while there is no such load.
  uint32_t highest_passed_ = 0;
  uint32_t lowest_failed_ = 0;
  uint32_t doubted_ = 0;
};

}  // namespace trihit::load
