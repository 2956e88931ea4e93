// Distances between a point and a triangle that has an area. Their relative error is less than a
// float's rounding, so a distance is 0 only for a point on the triangle. `crossing` refers to the
// line through p along the normal.

#pragma once

#include <optional>

#include "server/geometry/corners.h"
#include "server/geometry/formulas.h"

namespace trihit {

// The signed distance of p from the plane, if p is in the triangle's slab. That decision is exact.
// `half_thickness` is at most 2^32.
std::optional<double> SlabDistance(const Corners& t, const Vec3& p, float half_thickness,
                                   LineCrossing crossing = LineCrossing::kUnknown);

double Distance(const Corners& t, const Vec3& p, LineCrossing crossing = LineCrossing::kUnknown);

// Returns the signed distance from the plane as the two above compute it, or NaN.
[[gnu::always_inline]] inline double QuickPlaneDistance(const Corners& t, const Vec3& p) {
  const Vector<double> normal = Quick(formula::AreaVector(t));
  return Quick(formula::PlaneOffset(t, p)) / std::sqrt(Dot(normal, normal));
}

// A distance from the plane is a quotient of two accurate values and a root, so its relative error
// is below this.
inline constexpr double kPlaneDistanceError = 4 * kAccuracy;

// Returns whether a distance from the plane is in the slab, however it was rounded.
inline bool IsWellWithin(double distance, float half_thickness) {
  return std::abs(distance) - half_thickness <= -kPlaneDistanceError * half_thickness;
}

SurfacePoint NearestPoint(const Corners& t, const Vec3& p);

}  // namespace trihit
