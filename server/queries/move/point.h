// Move computes in scalar double, with nothing but +, -, *, / and sqrt, which round alike on every
// CPU. Coordinates are in the mesh's Frame, so z is up.

#pragma once

#include <algorithm>
#include <cmath>

#include "server/geometry/vector.h"
#include "trihit/mesh.h"

namespace trihit::character {

// A position or a direction.
using Point = Vector<double>;

inline Point ToPoint(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Point Up(double height) { return {0, 0, height}; }
inline Point Horizontal(const Point& p) { return {p.x, p.y, 0}; }

inline double Square(double value) { return value * value; }
inline double SquaredLength(const Point& p) { return Dot(p, p); }
// These take values, where std::min and std::max may go through memory and branch.
inline double Min(double a, double b) { return a < b ? a : b; }
inline double Max(double a, double b) { return a > b ? a : b; }
inline Point Min(const Point& a, const Point& b) {
  return {Min(a.x, b.x), Min(a.y, b.y), Min(a.z, b.z)};
}
inline Point Max(const Point& a, const Point& b) {
  return {Max(a.x, b.x), Max(a.y, b.y), Max(a.z, b.z)};
}
inline double MaxNorm(const Point& p) {
  return Max(Max(std::abs(p.x), std::abs(p.y)), std::abs(p.z));
}

// The part of `p` that is perpendicular to `direction`, which must not be zero.
inline Point Rejection(const Point& p, const Point& direction) {
  return p - direction * (Dot(p, direction) / SquaredLength(direction));
}

}  // namespace trihit::character
