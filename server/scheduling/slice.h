#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace trihit {

// The engine's unit of work is about 10 ns.
inline constexpr int64_t kWorkPerMicrosecond = 100;

// The longest that a new request waits for a thread that is busy with a long one.
inline constexpr std::chrono::microseconds kSliceTime(200);
inline constexpr int64_t kSliceWork = kSliceTime.count() * kWorkPerMicrosecond;

// What a thread may spend on a request before it turns to other things. The clock ends a slice too,
// since a unit of work can take several times as long as usual.
struct Slice {
  using Clock = std::chrono::steady_clock;

  static Slice Of(std::chrono::microseconds time) {
    return {time.count() * kWorkPerMicrosecond, Clock::now() + time};
  }

  bool spent() const { return work <= 0; }
  void Spend(int64_t amount) {
    work -= amount;
    if (Clock::now() >= end) work = std::min<int64_t>(work, 0);
  }

  int64_t work;
  Clock::time_point end = Clock::time_point::max();
};

}  // namespace trihit
