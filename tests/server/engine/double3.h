// Vectors of doubles for the tests of Sweep, which share no code with the engine.

#pragma once

#include <algorithm>
#include <cmath>

#include "trihit/mesh.h"

namespace trihit::testing {

struct Double3 {
  double x = 0, y = 0, z = 0;

  static Double3 Of(const Vec3& v) { return {v.x, v.y, v.z}; }

  Double3 operator+(const Double3& v) const { return {x + v.x, y + v.y, z + v.z}; }
  Double3 operator-(const Double3& v) const { return {x - v.x, y - v.y, z - v.z}; }
  Double3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }

  double Dot(const Double3& v) const { return x * v.x + y * v.y + z * v.z; }
  Double3 Cross(const Double3& v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  double Length() const { return std::sqrt(Dot(*this)); }
  // The largest magnitude of a coordinate.
  double Largest() const { return std::max({std::abs(x), std::abs(y), std::abs(z)}); }
  // The zero vector has no direction, so it gets that of the x axis.
  Double3 Unit() const { return Length() == 0 ? Double3{1, 0, 0} : *this * (1 / Length()); }
};

}  // namespace trihit::testing
