#pragma once

#include <cmath>

#include "trihit/query.h"

namespace trihit::bench {

// Two distances agree if they differ by at most this many metres.
inline constexpr float kAgreement = 0.001F;

inline size_t CountDisagreements(const Result& a, const Result& b) {
  size_t count = 0;
  for (size_t i = 0; i < a.outcomes.size(); ++i) {
    if (a.outcomes[i].is_hit() != b.outcomes[i].is_hit() ||
        std::abs(a.distances[i] - b.distances[i]) > kAgreement) {
      ++count;
    }
  }
  return count;
}

}  // namespace trihit::bench
