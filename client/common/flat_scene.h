// Joins a scene's placed triangles into one mesh, for the programs that draw it or pick points on
// it.

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "client/common/served_scene.h"

namespace trihit {

struct FlatScene {
  // Its groups are those of each mesh in turn, so a name may come twice.
  Mesh mesh;
  // This has the up axis, the number of triangles, the bounds and the groups.
  MeshInfo info;
  // Instance i has the triangles from first_triangles[i] up to first_triangles[i + 1].
  std::vector<uint32_t> first_triangles;
};

// Leaves out the triangles of the `skipped` instances, and calls `download` once for each mesh.
// Fails if no triangle is left, or more than a mesh may have.
StatusOr<FlatScene> FlattenScene(const ServedScene& served, std::span<const uint32_t> skipped,
                                 const std::function<StatusOr<Mesh>(const std::string&)>& download);

}  // namespace trihit
