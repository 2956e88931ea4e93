// The polynomials behind every decision, for Sign() and Accurate(). They take the query point as
// the origin, so a point on a corner or in an axis-aligned plane gives terms that are exactly 0. A
// formula refers to its arguments, and must not outlive them.

#pragma once

#include "server/geometry/corners.h"
#include "server/geometry/evaluate.h"

namespace trihit::formula {

// The normal, whose length is twice the area.
inline auto AreaVector(const Corners& t) {
  return [&](auto minus) { return Cross(minus(t.b, t.a), minus(t.c, t.a)); };
}

// Twice the area seen from above. It is negative if the triangle faces down.
inline auto AreaFromAbove(const Corners& t) {
  return [&](auto minus) { return CrossZ(minus(t.b, t.a), minus(t.c, t.a)); };
}

// The signed distance of p from the plane, times the normal's length.
inline auto PlaneOffset(const Corners& t, const Vec3& p) {
  return [&](auto minus) { return Dot(AreaVector(t)(minus), minus(p, t.a)); };
}

// The next three say on which side of the edge m->n a line through p passes. Swapping m and n
// negates the result, so the two triangles at an edge never both refuse a line.

// The line is vertical.
inline auto SideFromAbove(const Vec3& p) {
  return [&](auto minus, const Vec3& m, const Vec3& n) { return CrossZ(minus(m, p), minus(n, p)); };
}

// The line runs along the triangle's normal.
inline auto SideAlongNormal(const Corners& t, const Vec3& p) {
  return [&](auto minus, const Vec3& m, const Vec3& n) {
    return Dot(Cross(minus(m, p), minus(n, p)), AreaVector(t)(minus));
  };
}

// The line runs through q.
inline auto SideToward(const Vec3& p, const Vec3& q) {
  return [&](auto minus, const Vec3& m, const Vec3& n) {
    return Dot(Cross(minus(m, p), minus(n, p)), minus(q, p));
  };
}

// The signs of `side` at the edges opposite a, b and c.
template <typename Side>
Vector<int> SideSigns(const Corners& t, const Side& side) {
  const auto sign = [&](const Vec3& m, const Vec3& n) {
    return Sign([&](auto minus) { return side(minus, m, n); });
  };
  return {sign(t.b, t.c), sign(t.c, t.a), sign(t.a, t.b)};
}

// Whether a line with these signs meets the closed triangle, and does not lie in its plane.
inline bool PassesThrough(const Vector<int>& signs) {
  return (std::min({signs.x, signs.y, signs.z}) < 0) != (std::max({signs.x, signs.y, signs.z}) > 0);
}

// The values of `side` at the same edges, which are unnormalized barycentric weights.
template <typename Side>
[[gnu::always_inline]] inline Vector<double> SideValues(const Corners& t, const Side& side) {
  return Accurate([&](auto minus) {
    return Vector{side(minus, t.b, t.c), side(minus, t.c, t.a), side(minus, t.a, t.b)};
  });
}

// The weights of the point where a line passes through the triangle.
template <typename Side>
Vector<double> Weights(const Corners& t, const Side& side) {
  const Vector<double> values = SideValues(t, side);
  // The exact values share a sign. Taking sizes also mends one that rounding has flipped.
  const Vector sizes{std::abs(values.x), std::abs(values.y), std::abs(values.z)};
  return Divided(sizes, sizes.x + sizes.y + sizes.z);
}

}  // namespace trihit::formula
