// Whether a waiting thread polls without sleeping. On a virtual machine, waking from sleep can take
// as long as the rest of a round trip. Spinning is waste where the server is far, busy or on the
// same core, so each spin that ends without an answer doubles the number of waits that go without.

#ifndef TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_
#define TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_

#include <algorithm>

#include "client/library/clock.h"

namespace trihit::internal {

class SpinBudget {
 public:
  static constexpr Duration kLongestSpin = std::chrono::microseconds(400);
  static constexpr int kLongestPause = 64;

  // How long the next wait may spin.
  Duration Take() {
    if (waits_to_skip_ == 0) return kLongestSpin;
    --waits_to_skip_;
    return {};
  }

  // After a spin.
  void Report(bool answered) {
    waits_to_skip_ = answered ? 0 : pause_;
    pause_ = answered ? 0 : std::clamp(2 * pause_, 1, kLongestPause);
  }

 private:
  int waits_to_skip_ = 0;
  // What the next spin in vain costs.
  int pause_ = 0;
};

}  // namespace trihit::internal

#endif  // TRIHIT_CLIENT_LIBRARY_SPIN_BUDGET_H_
