// A segment and a triangle: for Raycast.

#ifndef TRIHIT_SERVER_GEOMETRY_SEGMENT_H_
#define TRIHIT_SERVER_GEOMETRY_SEGMENT_H_

#include <optional>

#include "server/geometry/corners.h"
#include "server/geometry/formulas.h"
#include "trihit/query.h"

namespace trihit {

// How far along the closed segment it meets the closed triangle, from 0 to 1, if it does and does
// not lie in its plane. That decision is exact. `passage` is about the segment's whole line.
std::optional<double> HitShare(const Corners& t, const Segment& segment,
                               Passage passage = Passage::kUnknown);

// Where a segment meets a plane, by how far its ends are from it. NaN if it does not, or lies in
// it.
inline double PlaneShare(double start, double end) {
  const double share = std::abs(start / (start - end));
  return start * end > 0 ? NAN : share;
}

// HitShare for a line that passes through the triangle, or NaN.
[[gnu::always_inline]] inline double QuickHitShare(const Corners& t, const Segment& segment) {
  return PlaneShare(Quick(formula::PlaneOffset(t, segment.start)),
                    Quick(formula::PlaneOffset(t, segment.end)));
}

// The segment must hit the triangle.
Contact SegmentContact(const Corners& t, const Segment& segment);

}  // namespace trihit

#endif  // TRIHIT_SERVER_GEOMETRY_SEGMENT_H_
