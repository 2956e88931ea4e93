#pragma once

#include "server/geometry/vector.h"
#include "trihit/mesh.h"

namespace trihit {

// One triangle. All geometry is done with z up; see Frame.
struct Corners {
  Vec3 a, b, c;
};

// What the float stage has already proved about whether a line passes through a triangle. It saves
// work and never changes a result.
enum class LineCrossing { kUnknown, kThrough, kBeside };

// A point of a triangle, and its barycentric weights.
struct SurfacePoint {
  Vector<double> position;
  Vector<double> weights;
};

inline Vector<double> Between(const Vec3& from, const Vec3& to) {
  return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
}

inline Vector<double> Moved(const Vec3& from, const Vector<double>& direction, double fraction) {
  return {from.x + direction.x * fraction, from.y + direction.y * fraction,
          from.z + direction.z * fraction};
}

inline Vector<double> Divided(const Vector<double>& v, double divisor) {
  return {v.x / divisor, v.y / divisor, v.z / divisor};
}

}  // namespace trihit
