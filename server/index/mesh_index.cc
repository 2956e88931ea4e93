#include "server/index/mesh_index.h"

namespace trihit {
namespace {

// For each of the two grids. With the vertices, the rest of the mesh and the BVH, a large mesh
// stays under 256 bytes a triangle. A small one may take more for each, since its triangles vary
// more in size and it adds up to little.
size_t MaxGridBytes(size_t vertex_count, size_t triangle_count) {
  const size_t vertex_bytes = std::min(vertex_count, 3 * triangle_count) * sizeof(Vec3);
  // 256, less 16 for the mesh's indices and groups and 68 for the BVH.
  return std::max((172 * triangle_count - vertex_bytes) / 2,
                  std::min(384 * triangle_count, size_t{12} << 20));
}

void BuildGrids(const Mesh& mesh, const Survey& survey, BuildTeam& team, MeshIndex& index) {
  const size_t max_bytes = MaxGridBytes(mesh.vertices.size(), mesh.triangles.size());
  // A touch costs a rectangle 28 bytes and a sketch less, so either grid fits with whole tiles.
  const GridLayout tiles = LayTiles(mesh, survey, max_bytes / 40);
  team.RunBoth(
      [&] { index.sketches = BuildSketchGrid(mesh, survey, tiles, max_bytes, team); },
      [&] { index.rectangles = BuildRectangleGrid(mesh, survey, tiles, max_bytes, team); });
}

}  // namespace

MeshIndex BuildMeshIndex(const Mesh& mesh, const Survey& survey, BuildTeam& team) {
  MeshIndex index{.wall_bounds = survey.wall_bounds};
  team.RunBoth([&] { index.bvh = BuildBvh(mesh, survey, team); },
               [&] {
                 index.solids = FindSolids(mesh, survey);
                 BuildGrids(mesh, survey, team, index);
               });
  return index;
}

size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count) {
  // For a cell of 128 bytes or 32, the builders also hold a cursor of 8 or a count of 2.
  const size_t grid_bytes = 2 * MaxGridBytes(vertex_count, triangle_count) / 16 * 17;
  return triangle_count * sizeof(Shape) + PeakBvhBytes(triangle_count) +
         std::max(PeakSolidsBytes(vertex_count, triangle_count), grid_bytes);
}

}  // namespace trihit
