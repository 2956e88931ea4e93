// The intersection of a triangle and the vertical line through a point.

#pragma once

#include <algorithm>
#include <cmath>

#include "server/geometry/corners.h"

namespace trihit {

// Decides exactly whether the closed triangle, seen from above, contains p. A wall never does.
bool ContainsFromAbove(const Corners& t, const Vec3& p);

// Returns the height at p of a triangle that contains it. It lies between those of the corners.
float HeightAt(const Corners& t, const Vec3& p);

// The mean of the corners' heights under weights that share a sign.
[[gnu::always_inline]] inline float MeanHeight(const Corners& t, const Vector<double>& weights) {
  const auto height = static_cast<float>(Dot(weights, Vector<double>{t.a.z, t.b.z, t.c.z}) /
                                         (weights.x + weights.y + weights.z));
  const float lowest = std::min(std::min(t.a.z, t.b.z), t.c.z);
  const float highest = std::max(std::max(t.a.z, t.b.z), t.c.z);
  // Adding 0 turns -0 into 0.
  return std::min(std::max(height, lowest), highest) + 0.0F;
}

// HeightAt, or NaN where double is not enough.
[[gnu::always_inline]] inline float QuickHeightAt(const Corners& t, const Vec3& p) {
  const Vector<double> a = Between(p, t.a), b = Between(p, t.b), c = Between(p, t.c);
  const Vector<double> left = {b.x * c.y, c.x * a.y, a.x * b.y};
  const Vector<double> w = {left.x - b.y * c.x, left.y - c.y * a.x, left.z - a.y * b.x};
  // A weight is l - r with three roundings in each product, so it is off by under 2^-50 (|l| +
  // |w|). The weights share a sign, so the test below keeps their errors under 2^-26 of their sum.
  const double size = std::abs(left.x) + std::abs(left.y) + std::abs(left.z);
  const float height = MeanHeight(t, w);
  return size > 0x1p23 * std::abs(w.x + w.y + w.z) ? NAN : height;
}

// Returns where the line meets the plane, which may be beside the triangle. It must not be a wall.
SurfacePoint VerticalLinePoint(const Corners& t, const Vec3& p);

// What a triangle adds to the winding number around p.
struct WindingTerm {
  // This is +1 if a ray up from p leaves through the triangle, and -1 if it enters. A ray that
  // meets an edge is perturbed symbolically, alike for all triangles, so each layer of a surface
  // counts once.
  int winding = 0;
  // This is true if p lies on the triangle, and that is not a wall.
  bool touches = false;
};
WindingTerm WindingAbove(const Corners& t, const Vec3& p);

}  // namespace trihit
