#include "server/index/mesh_index.h"

namespace trihit {

MeshIndex BuildMeshIndex(const Mesh& mesh, const Survey& survey, BuildTeam& team) {
  MeshIndex index{.wall_bounds = survey.wall_bounds};
  team.RunBoth([&] { index.bvh = BuildBvh(mesh, survey, team); },
               [&] {
                 index.solids = FindSolids(mesh, survey);
                 index.grid = BuildGrid(mesh, survey, team);
               });
  return index;
}

size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count) {
  return triangle_count * sizeof(Shape) + PeakBvhBytes(triangle_count) +
         std::max(PeakSolidsBytes(vertex_count, triangle_count), PeakGridBytes(triangle_count));
}

}  // namespace trihit
