#pragma once

#include <cstdint>
#include <vector>

#include "server/index/bvh/bvh.h"
#include "server/index/grid/edge_grid.h"
#include "server/index/grid/rectangle_grid.h"
#include "server/index/solids.h"

namespace trihit {

// The structures in which a mesh is searched. Coordinates are in the mesh's Frame.
struct MeshIndex {
  EdgeGrid edge_grid;
  RectangleGrid rectangle_grid;
  Bvh bvh;
  // The box around the vertical triangles, which the grids lack.
  Box wall_bounds;
  // Every triangle lies within this distance of the centre of the mesh's bounds.
  float radius = 0;
  // See FindSolids.
  std::vector<uint32_t> solids;
  bool has_solid = false;
  // Each group's first triangle, with an area or not.
  std::vector<uint32_t> group_starts;

  size_t bytes() const {
    return edge_grid.bytes() + rectangle_grid.bytes() + bvh.bytes() +
           2 * solids.size() * sizeof(uint32_t);
  }
};

MeshIndex BuildMeshIndex(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads);

// Returns the most memory that the MeshStats and BuildMeshIndex hold at once, with their results.
size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count);

}  // namespace trihit
