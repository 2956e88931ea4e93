#include "server/index/mesh_stats.h"

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"

namespace trihit {

MeshStats ComputeMeshStats(const Mesh& mesh) {
  MeshStats stats;
  stats.classes.resize(mesh.triangles.size());
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Corners corners = CornersOf(mesh, i);
    const Box box = Box::Around(corners);
    stats.bounds.Include(box);
    if (const int facing = Facing(corners); facing != 0) {
      stats.classes[i] = facing > 0 ? TriangleClass::kFacingUp : TriangleClass::kFacingDown;
      stats.non_vertical_bounds.Include(box);
      ++stats.non_vertical_count;
    } else if (HasArea(corners)) {
      stats.classes[i] = TriangleClass::kWall;
      stats.wall_bounds.Include(box);
    } else {
      ++stats.degenerate_count;
    }
  }
  return stats;
}

}  // namespace trihit
