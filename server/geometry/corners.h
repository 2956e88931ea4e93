#pragma once

#include "server/geometry/vector.h"
#include "trihit/mesh.h"

namespace trihit {

// These hold x, y, z and a spare lane in one register.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));

inline Float4 ToFloat4(const Vec3& v) { return Float4{v.x, v.y, v.z, 0}; }
inline Float4 Lesser(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 Greater(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 Abs(Float4 v) { return Greater(v, -v); }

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
