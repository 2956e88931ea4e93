#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "trihit/mesh.h"

namespace trihit {

// Returns the lowest and the highest corner of the box around one or more of a mesh's triangles.
inline std::pair<Vec3, Vec3> BoundsOf(const Mesh& mesh, std::span<const Triangle> triangles) {
  Vec3 low = mesh.vertices[triangles[0][0]];
  Vec3 high = low;
  for (const Triangle& triangle : triangles) {
    for (const uint32_t corner : triangle) {
      const auto [x, y, z] = mesh.vertices[corner];
      low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
  }
  return {low, high};
}

}  // namespace trihit
