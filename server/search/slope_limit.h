#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "proto/model/filtering.h"
#include "server/geometry/orientation.h"
#include "server/index/bvh/bvh.h"
#include "server/index/slope_level.h"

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
    first_unsure_level_ = static_cast<int16_t>(SlopeLevel(surely_allowed_z()));
    last_unsure_level_ = static_cast<int16_t>(SlopeLevel(surely_hidden_z()));
  }

  bool is_set() const { return is_set_; }

  // A unit normal whose z is above the first is allowed, and one below the second is not.
  float surely_allowed_z() const { return cosine_ + kMargin; }
  float surely_hidden_z() const { return cosine_ - kMargin; }

  // A SlopeLevel below the first is allowed, and one above the second is not.
  int16_t first_unsure_level() const { return first_unsure_level_; }
  int16_t last_unsure_level() const { return last_unsure_level_; }

  // A subtree with none of these holds nothing that is allowed.
  Tags tags() const { return is_set_ ? 2 * SlopeTag(last_unsure_level_) - 1 : kAllTags; }

  bool Allows(const Corners& corners) const {
    if (!is_set_) return true;
    const Vector<double> normal = Normal(corners);
    return normal.z * sine_ >= std::sqrt(normal.x * normal.x + normal.y * normal.y) * cosine_;
  }

  bool operator==(const SlopeLimit&) const = default;

 private:
  // With u = 2^-24, a stored normal is off by 1.5u. The cosine and the bounds on z are rounded by u
  // each, and the angle that Allows tests is off by 2u. This is 64u.
  static constexpr float kMargin = 0x1p-18F;

  bool is_set_;
  float sine_ = 0;
  float cosine_ = 0;
  int16_t first_unsure_level_ = INT16_MAX;
  int16_t last_unsure_level_ = INT16_MAX;
};

}  // namespace trihit
