// Point and triangle tests as a game would write them, in plain float and with early exits.

#pragma once

#include <cmath>

#include "server/geometry/corners.h"

namespace trihit::bench {

inline Vector<float> Difference(const Vec3& from, const Vec3& to) {
  return {to.x - from.x, to.y - from.y, to.z - from.z};
}

// The squared distance from the plane, or NaN if p is not over the face.
inline float SquaredSlabDistance(const Corners& t, const Vec3& p) {
  const auto ab = Difference(t.a, t.b), ac = Difference(t.a, t.c), ap = Difference(t.a, p);
  const auto normal = Cross(ab, ac);
  const auto across = Cross(ap, normal);
  const float v = -Dot(ac, across), w = Dot(ab, across), area = Dot(normal, normal);
  if (v < 0 || w < 0 || v + w > area) return NAN;
  return Dot(normal, ap) * Dot(normal, ap) / area;
}

// Finds the Voronoi region that holds p, as in Ericson's Real-Time Collision Detection, 5.1.5.
inline float SquaredDistance(const Corners& t, const Vec3& p) {
  const auto ab = Difference(t.a, t.b), ac = Difference(t.a, t.c), ap = Difference(t.a, p);
  // Returns the squared distance from the point with weights v for b and w for c.
  const auto from = [&](float v, float w) {
    const Vector gap{ap.x - v * ab.x - w * ac.x, ap.y - v * ab.y - w * ac.y,
                     ap.z - v * ab.z - w * ac.z};
    return Dot(gap, gap);
  };
  const float a_ab = Dot(ab, ap), a_ac = Dot(ac, ap);
  if (a_ab <= 0 && a_ac <= 0) return Dot(ap, ap);
  const auto bp = Difference(t.b, p);
  const float b_ab = Dot(ab, bp), b_ac = Dot(ac, bp);
  if (b_ab >= 0 && b_ac <= b_ab) return Dot(bp, bp);
  const auto cp = Difference(t.c, p);
  const float c_ab = Dot(ab, cp), c_ac = Dot(ac, cp);
  if (c_ac >= 0 && c_ab <= c_ac) return Dot(cp, cp);
  const float w = a_ab * b_ac - b_ab * a_ac;
  if (w <= 0 && a_ab >= 0 && b_ab <= 0) return from(a_ab / (a_ab - b_ab), 0);
  const float v = c_ab * a_ac - a_ab * c_ac;
  if (v <= 0 && a_ac >= 0 && c_ac <= 0) return from(0, a_ac / (a_ac - c_ac));
  const float u = b_ab * c_ac - c_ab * b_ac;
  if (u <= 0 && b_ac >= b_ab && c_ab >= c_ac) {
    const float along = (b_ac - b_ab) / (b_ac - b_ab + c_ab - c_ac);
    return from(1 - along, along);
  }
  const float scale = 1 / (u + v + w);
  return from(v * scale, w * scale);
}

}  // namespace trihit::bench
