// A character's dimensions, and the tolerances that follow from them.

#pragma once

#include <numbers>

#include "proto/model/contract_limits.h"
#include "proto/model/filtering.h"
#include "server/queries/move/point.h"
#include "trihit/query.h"

namespace trihit::character {

struct Body {
  // `move` must be valid. No step need be taller than the range of coordinates.
  explicit Body(const Move& move)
      : radius(move.radius),
        height(move.height),
        axis_length(height - 2 * radius),
        skin(move.skin ? double{*move.skin} : radius / 20),
        step_up(std::min(move.step_up, 2 * kMaxCoordinate)),
        step_down(std::min(move.step_down.value_or(move.step_up), 2 * kMaxCoordinate)),
        min_ground_z(Cosine(std::min(move.max_slope_degrees + kSpareDegrees, kSteepestGround))) {}

  // A surface is gentle if it is within the slope limit, as a floor or a ceiling, and else steep.
  bool IsGentle(const Point& normal) const { return std::abs(normal.z) >= min_ground_z; }

  // How far the axis stays from what the capsule rests against, and how far a contact may be.
  double rest_distance() const { return radius + skin; }
  double contact_distance() const { return radius + 2 * skin; }

  // Two to four floats' spacing at `feet`.
  double Rounding(const Point& feet) const { return 0x1p-22 * Max(MaxNorm(feet), radius); }

  // The capsule is clear if no triangle is nearer to its axis than this.
  double ClearDistance(const Point& feet) const { return radius - Min(Rounding(feet), radius / 2); }

  // How far the capsule may sink into its skin before it is stopped. Positions and vertices are
  // rounded to float, and without this every seam of a flat wall would be a bump.
  double Slop(const Point& feet) const { return Min(Max(Rounding(feet), skin / 256), skin / 4); }

  double radius;
  double height;
  double axis_length;
  double skin;
  double step_up;
  double step_down;
  // The least z of a unit normal that is within the slope limit. Above 0.
  double min_ground_z;

 private:
  // A vertical wall is never ground.
  static constexpr double kSteepestGround = 90 - kSpareDegrees;

  // Taylor's series, since the last bit of std::cos differs between systems.
  static double Cosine(double degrees) {
    const double squared = Square(degrees * (std::numbers::pi / 180));
    double sum = 1;
#pragma GCC unroll 10
    for (int n = 20; n > 0; n -= 2) sum = 1 - squared * (1.0 / (n * (n - 1))) * sum;
    return sum;
  }
};

}  // namespace trihit::character
