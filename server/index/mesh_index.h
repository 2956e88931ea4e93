#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "server/index/bvh/bvh.h"
#include "server/index/bvh/group_index.h"
#include "server/index/grid/edge_grid.h"
#include "server/index/grid/rectangle_grid.h"
#include "server/index/solids.h"

namespace trihit {

// The structures in which a mesh is searched. Coordinates are in the mesh's Frame.
struct MeshIndex {
  MeshIndex(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads);

  EdgeGrid edge_grid;
  Bvh bvh;
  GroupIndex groups;
  // Only Locate's classic tests read this grid, so it is added later or never. Until then it is
  // null, and they search the BVH.
  std::atomic<const RectangleGrid*> rectangle_grid = nullptr;
  // The box around the vertical triangles, which the grids lack.
  Box wall_bounds;
  // Every triangle lies within this distance of the centre of the mesh's bounds.
  float radius = 0;
  // See FindSolids.
  std::vector<uint32_t> solids;
  bool has_solid = false;
  // Each group's first triangle, with an area or not.
  std::vector<uint32_t> group_starts;

  // This leaves out the rectangle grid.
  size_t bytes() const {
    return edge_grid.bytes() + bvh.bytes() + groups.bytes() + 2 * solids.size() * sizeof(uint32_t);
  }
};

// Returns the most memory that the MeshStats and the build of a MeshIndex hold at once.
size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count);

}  // namespace trihit
