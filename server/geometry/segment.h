// The intersection of a segment and a triangle.

#pragma once

#include <optional>

#include "server/geometry/corners.h"
#include "server/geometry/formulas.h"
#include "trihit/query.h"

namespace trihit {

// Returns the fraction of the closed segment at which it meets the closed triangle, if it does and
// does not lie in its plane. That decision is exact. `crossing` refers to the segment's whole line.
std::optional<double> HitFraction(const Corners& t, const Segment& segment,
                                  LineCrossing crossing = LineCrossing::kUnknown);

// Returns the fraction at which a segment meets a plane, given the signed distances of its ends. It
// is NaN if the segment misses the plane or lies in it.
inline double PlaneFraction(double start, double end) {
  const double fraction = std::abs(start / (start - end));
  return start * end > 0 ? NAN : fraction;
}

// HitFraction for a line that passes through the triangle, or NaN.
[[gnu::always_inline]] inline double QuickHitFraction(const Corners& t, const Segment& segment) {
  return PlaneFraction(Quick(formula::PlaneOffset(t, segment.start)),
                       Quick(formula::PlaneOffset(t, segment.end)));
}

// The segment must hit the triangle.
SurfacePoint SegmentHitPoint(const Corners& t, const Segment& segment);

}  // namespace trihit
