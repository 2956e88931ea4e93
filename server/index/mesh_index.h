#ifndef TRIHIT_SERVER_INDEX_MESH_INDEX_H_
#define TRIHIT_SERVER_INDEX_MESH_INDEX_H_

#include <cstdint>
#include <vector>

#include "server/index/bvh/bvh.h"
#include "server/index/grid/edge_grid.h"
#include "server/index/grid/rectangle_grid.h"
#include "server/index/solids.h"

namespace trihit {

// Everything that is worked out from a mesh to search it. Coordinates are in the mesh's Frame.
struct MeshIndex {
  EdgeGrid edge_grid;
  RectangleGrid rectangle_grid;
  Bvh bvh;
  // Around the triangles that the grids lack.
  Box wall_bounds;
  // See FindSolids.
  std::vector<uint32_t> solids;

  size_t bytes() const {
    return edge_grid.bytes() + rectangle_grid.bytes() + bvh.bytes() +
           solids.size() * sizeof(uint32_t);
  }
};

MeshIndex BuildMeshIndex(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads);

// The most that a stats and BuildMeshIndex hold at once, their results included.
size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_MESH_INDEX_H_
