// A triangle and the vertical line through a point: for Locate, Ground and Inside.

#ifndef TRIHIT_SERVER_GEOMETRY_VERTICAL_LINE_H_
#define TRIHIT_SERVER_GEOMETRY_VERTICAL_LINE_H_

#include <algorithm>
#include <cmath>

#include "server/geometry/corners.h"

namespace trihit {

// Whether the closed triangle, seen from above, holds p. Exact. False for a wall.
bool ContainsFromAbove(const Corners& t, const Vec3& p);

// p's barycentric weights seen from above, but for a common factor. Accurate on any sliver.
Vector<double> WeightsFromAbove(const Corners& t, const Vec3& p);

// The height at p of a triangle that covers it. Never beyond the heights of the corners.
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
  // Each weight is off by under 2^-50 (|left| + |w|). They share a sign, so their sum is their
  // size.
  const double size = std::abs(left.x) + std::abs(left.y) + std::abs(left.z);
  const float height = MeanHeight(t, w);
  return size > 0x1p23 * std::abs(w.x + w.y + w.z) ? NAN : height;
}

// Where the line meets the triangle's plane, which may be beside the triangle. Not for a wall.
SurfacePoint VerticalLinePoint(const Corners& t, const Vec3& p);

// What a triangle adds to the winding number around p.
struct WindingTerm {
  // +1 or -1 if a ray up from p leaves or enters through it. A ray that meets an edge is moved
  // aside by an infinitesimal, the same for all triangles, so each layer of a surface counts once.
  int winding = 0;
  // p lies on the triangle, and that is not a wall.
  bool touches = false;
};
WindingTerm WindingAbove(const Corners& t, const Vec3& p);

}  // namespace trihit

#endif  // TRIHIT_SERVER_GEOMETRY_VERTICAL_LINE_H_
