#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "proto/model/filtering.h"
#include "server/geometry/orientation.h"

namespace trihit {

// The test of Filter::max_slope_degrees.
class SlopeLimit {
 public:
  explicit SlopeLimit(std::optional<float> max_degrees)
      : is_set_(max_degrees && *max_degrees + kSpareDegrees < 180) {
    if (!is_set_) return;
    const double angle = (*max_degrees + kSpareDegrees) * (std::numbers::pi / 180);
    // Rounding to float drops the last bits, in which maths libraries differ.
    sine_ = static_cast<float>(std::sin(angle));
    cosine_ = static_cast<float>(std::cos(angle));
  }

  bool Allows(const Corners& corners) const {
    if (!is_set_) return true;
    const Vector<double> normal = Normal(corners);
    return normal.z * sine_ >= std::sqrt(normal.x * normal.x + normal.y * normal.y) * cosine_;
  }

  bool operator==(const SlopeLimit&) const = default;

 private:
  bool is_set_;
  float sine_ = 0;
  float cosine_ = 0;
};

}  // namespace trihit
