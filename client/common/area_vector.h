#pragma once

#include <array>

#include "trihit/mesh.h"

namespace trihit {

// Returns the triangle's normal, with a length of twice its area.
inline std::array<double, 3> AreaVector(const Mesh& mesh, const Triangle& triangle) {
  const auto edge = [&](size_t corner) {
    const Vec3& from = mesh.vertices[triangle[0]];
    const Vec3& to = mesh.vertices[triangle[corner]];
    return std::array{double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  };
  const auto [ux, uy, uz] = edge(1);
  const auto [vx, vy, vz] = edge(2);
  return {uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx};
}

}  // namespace trihit
