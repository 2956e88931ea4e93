// How near a point is to a triangle with an area: for Thick and Nearest. Distances are off by less
// than a float's rounding, relative to themselves, so one is 0 only for a point on the triangle.
// `passage` is about the line through p along the normal.

#ifndef TRIHIT_SERVER_GEOMETRY_PROXIMITY_H_
#define TRIHIT_SERVER_GEOMETRY_PROXIMITY_H_

#include <optional>

#include "server/geometry/corners.h"

namespace trihit {

// The signed distance of p from the plane, if p is in the triangle's slab. That decision is exact.
// `half_thickness` is at most 2^32.
std::optional<double> SlabDistance(const Corners& t, const Vec3& p, float half_thickness,
                                   Passage passage = Passage::kUnknown);

double Distance(const Corners& t, const Vec3& p, Passage passage = Passage::kUnknown);

Contact NearestContact(const Corners& t, const Vec3& p);

}  // namespace trihit

#endif  // TRIHIT_SERVER_GEOMETRY_PROXIMITY_H_
