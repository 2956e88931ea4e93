#pragma once

#include <optional>
#include <span>

#include "server/queries/move/point.h"

namespace trihit::character {

// The points p with Dot(normal, p) >= offset. The normal is at most about unit length.
struct HalfSpace {
  Point normal;
  double offset;

  // Positive for a point outside.
  double Violation(const Point& p) const { return offset - Dot(normal, p); }
};

// The point nearest to `wanted` that violates none of `spaces` by more than `tolerance`, if there
// is one. In a corner that is the corner itself, whatever the order of the planes, so a capsule
// that is pushed into one comes to rest.
std::optional<Point> NearestPointIn(std::span<const HalfSpace> spaces, const Point& wanted,
                                    double tolerance);

}  // namespace trihit::character
