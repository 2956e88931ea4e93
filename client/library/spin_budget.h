// Whether a waiting thread polls without sleeping. On a virtual machine, waking from sleep can take
// as long as the rest of a round trip. Spinning is waste where the server is far or busy, or where
// another thread wants the core. After a few such spins in a row, each doubles the number of waits
// that go without.

#ifndef TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_
#define TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_

#include <algorithm>

#include "client/library/clock.h"

namespace trihit::internal {

class SpinBudget {
 public:
  static constexpr Duration kLongestSpin = std::chrono::microseconds(400);
  static constexpr int kForgiven = 3;
  static constexpr int kMostDoublings = 6;

  // How long the next wait may spin.
  Duration Take() {
    if (waits_to_skip_ == 0) return kLongestSpin;
    --waits_to_skip_;
    return {};
  }

  // A spin has paid if it ended with an answer, and kept no other thread waiting.
  void Report(bool paid) {
    in_vain_ = paid ? 0 : std::min(in_vain_ + 1, kForgiven + kMostDoublings);
    waits_to_skip_ = in_vain_ > kForgiven ? 1 << (in_vain_ - kForgiven) : 0;
  }

 private:
  int waits_to_skip_ = 0;
  // Spins in a row that have not paid.
  int in_vain_ = 0;
};

}  // namespace trihit::internal

#endif  // TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_
