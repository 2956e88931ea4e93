// Seidel's incremental method ("Small-dimensional linear programming and convex hulls made easy",
// 1991). If the best point so far violates the next half-space, the new best lies on that one's
// plane, where the same problem is solved with one dimension fewer.

#include "server/queries/move/half_spaces.h"

#include <array>

namespace trihit::character {
namespace {

// Planes count as parallel if they differ by less than 2^-30 radians.
constexpr double kParallel = 0x1p-60;

// `point` is nearest to the wanted one on kFixed planes, whose normals span the same space as the
// first kFixed of the perpendicular `directions`.
template <int kFixed>
bool Constrain(std::span<const HalfSpace> spaces, double tolerance,
               std::array<Point, 3>& directions, Point& point) {
  const Point unconstrained = point;
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (spaces[i].Violation(point) <= tolerance) continue;
    if constexpr (kFixed == 3) {
      return false;
    } else {
      Point direction = spaces[i].normal;
      for (int k = 0; k < kFixed; ++k) direction = Rejection(direction, directions[k]);
      const double squared = SquaredLength(direction);
      if (squared <= kParallel) return false;
      directions[kFixed] = direction;
      point = unconstrained + direction * (spaces[i].Violation(unconstrained) / squared);
      if (!Constrain<kFixed + 1>(spaces.first(i), tolerance, directions, point)) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Point> NearestPointIn(std::span<const HalfSpace> spaces, const Point& wanted,
                                    double tolerance) {
  std::array<Point, 3> directions;
  Point point = wanted;
  if (!Constrain<0>(spaces, tolerance, directions, point)) return std::nullopt;
  return point;
}

}  // namespace trihit::character
