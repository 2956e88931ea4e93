#pragma once

#include <array>
#include <cstddef>

#include "trihit/mesh.h"

namespace trihit {

// Sums exactly, by keeping the rounding error of each addition (Shewchuk, 1997). The parts then do
// not overlap, so they cancel only if all are zero.
inline bool SumsToZero(std::array<double, 6> parts) {
  for (size_t added = 1; added < parts.size(); ++added) {
    for (size_t i = 0; i < added; ++i) {
      const double sum = parts[i] + parts[added];
      const double taken = sum - parts[i];
      parts[i] = (parts[i] - (sum - taken)) + (parts[added] - taken);
      parts[added] = sum;
    }
  }
  return parts == std::array<double, 6>{};
}

// The test is exact, since a double holds the product of two floats.
inline bool HasZeroArea(const Mesh& mesh, size_t triangle) {
  constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};
  const Vec3& a = mesh.vertices[mesh.triangles[triangle][0]];
  const Vec3& b = mesh.vertices[mesh.triangles[triangle][1]];
  const Vec3& c = mesh.vertices[mesh.triangles[triangle][2]];
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto times = [u = kAxes[axis], v = kAxes[(axis + 1) % 3]](const Vec3& p, const Vec3& q) {
      return double{p.*u} * (q.*v);
    };
    if (!SumsToZero(
            {times(a, b), -times(b, a), times(b, c), -times(c, b), times(c, a), -times(a, c)})) {
      return false;
    }
  }
  return true;
}

}  // namespace trihit
