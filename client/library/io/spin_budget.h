// Decides whether a waiting thread spins before it sleeps. On a virtual machine, waking from sleep
// can take as long as the rest of a round trip. Spinning is wasted on a far or busy server, so it
// backs off exponentially after several spins in a row get no answer. One miss is not enough, since
// an idle server is slow to wake.

#pragma once

#include <algorithm>

#include "client/library/io/clock.h"

namespace trihit::internal {

class SpinBudget {
 public:
  static constexpr Duration kLongestSpin = std::chrono::microseconds(400);
  static constexpr int kMissesBeforePause = 8;
  static constexpr int kLongestPause = 128;

  // How long the next wait may spin.
  Duration Take() {
    if (waits_to_skip_ == 0) return kLongestSpin;
    --waits_to_skip_;
    return {};
  }

  // Call after each spin.
  void Report(bool answered) {
    if (answered) {
      misses_ = 0;
      pause_ = 0;
    } else if (++misses_ == kMissesBeforePause) {
      misses_ = 0;
      waits_to_skip_ = pause_ = std::clamp(2 * pause_, kMissesBeforePause, kLongestPause);
    }
  }

 private:
  int misses_ = 0;
  // The length of the last pause, in waits.
  int pause_ = 0;
  int waits_to_skip_ = 0;
};

}  // namespace trihit::internal
