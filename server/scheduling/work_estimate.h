#pragma once

#include <algorithm>
#include <cstdint>

namespace trihit {

// Guesses a request's work from the last one of its stream, since a game's ticks are much alike.
// If most requests outgrew the level that they had waited in, they would all be late in the next.
class WorkEstimate {
 public:
  int64_t For(size_t entry_count) const {
    return work_per_entry_ * static_cast<int64_t>(entry_count);
  }

  // One costly point must not send the next tick to wait among the longest requests.
  void Learn(size_t entry_count, int64_t work) {
    if (entry_count == 0) return;
    work_per_entry_ =
        std::clamp(work / static_cast<int64_t>(entry_count), kUsual, 8 * work_per_entry_);
  }

 private:
  static constexpr int64_t kUsual = 16;

  int64_t work_per_entry_ = kUsual;
};

}  // namespace trihit
