// A triangle and the vertical line through a point: for Locate, Ground and Inside.

#ifndef TRIHIT_SERVER_GEOMETRY_COLUMN_H_
#define TRIHIT_SERVER_GEOMETRY_COLUMN_H_

#include "server/geometry/corners.h"

namespace trihit {

// Whether the closed triangle, seen from above, holds p. Exact. False for a wall.
bool CoversFromAbove(const Corners& t, const Vec3& p);

// The height at p of a triangle that covers it. Never beyond the heights of the corners.
float HeightAt(const Corners& t, const Vec3& p);

// Where the line meets the triangle's plane, which may be beside the triangle. Not for a wall.
Contact ColumnContact(const Corners& t, const Vec3& p);

// What a triangle adds to the winding number around p.
struct Crossing {
  // +1 or -1 if a ray up from p leaves or enters through it. A ray that meets an edge is moved
  // aside by an infinitesimal, the same for all triangles, so each layer of a surface counts once.
  int winding = 0;
  // p lies on the triangle, and that is not a wall.
  bool touches = false;
};
Crossing CrossingAbove(const Corners& t, const Vec3& p);

}  // namespace trihit

#endif  // TRIHIT_SERVER_GEOMETRY_COLUMN_H_
