// Classifies every triangle once, for all the builders.

#pragma once

#include <cstdint>
#include <vector>

#include "server/geometry/frame.h"
#include "server/index/box.h"
#include "trihit/mesh.h"

namespace trihit {

enum class TriangleClass : uint8_t {
  kDegenerate,  // It has no area, so it is never hit as it is.
  kWall,        // It is vertical, and is only in the BVH.
  kFacingUp,    // These two are not vertical, and are in the grids too.
  kFacingDown,
};

struct MeshStats {
  std::vector<TriangleClass> classes;
  uint32_t degenerate_count = 0;
  uint32_t non_vertical_count = 0;
  // The boxes are in the mesh's Frame.
  Box bounds;
  Box non_vertical_bounds;
  Box wall_bounds;
};

MeshStats ComputeMeshStats(const Mesh& mesh);

// Calls visit(id, corners), in order of index.
template <typename Visit>
void ForEachNonVertical(const Mesh& mesh, const MeshStats& stats, const Visit& visit) {
  for (uint32_t id = 0; id < mesh.triangles.size(); ++id) {
    if (stats.classes[id] >= TriangleClass::kFacingUp) visit(id, CornersOf(mesh, id));
  }
}

}  // namespace trihit
