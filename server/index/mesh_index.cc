#include "server/index/mesh_index.h"

namespace trihit {
namespace {

// Returns the budget of each of the two grids. With the mesh and the BVH, a large mesh stays under
// 256 bytes a triangle. A small one may take more, since its triangles vary more in size and the
// total is small.
size_t MaxGridBytes(size_t vertex_count, size_t triangle_count) {
  const size_t vertex_bytes = std::min(vertex_count, 3 * triangle_count) * sizeof(Vec3);
  // Of the 256 bytes, the mesh's indices and groups take 16 and the BVH 68.
  return std::max((172 * triangle_count - vertex_bytes) / 2,
                  std::min(384 * triangle_count, size_t{12} << 20));
}

float BoundingRadius(const Mesh& mesh, const Box& bounds) {
  const Float4 middle = bounds.Centre();
  double squared = 0;
  for (const Vec3& vertex : mesh.vertices) {
    const Vec3 p = Frame(mesh.up_axis).In(vertex);
    const Vector<double> offset = Between({middle[0], middle[1], middle[2]}, p);
    // A vertex outside the bounds belongs to no triangle.
    if (bounds.Contains(p)) squared = std::max(squared, Dot(offset, offset));
  }
  return std::nextafter(static_cast<float>(std::sqrt(squared)), kInfinity);
}

void BuildGrids(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads, MeshIndex& index) {
  const size_t max_bytes = MaxGridBytes(mesh.vertices.size(), mesh.triangles.size());
  // A triangle takes at most 28 bytes in each tile that it overlaps, so either grid fits undivided.
  const GridLayout tiles = MakeCoarseLayout(mesh, stats, max_bytes / 40);
  threads.RunBoth(
      [&] { index.edge_grid = BuildEdgeGrid(mesh, stats, tiles, max_bytes, threads); },
      [&] { index.rectangle_grid = BuildRectangleGrid(mesh, stats, tiles, max_bytes, threads); });
}

}  // namespace

MeshIndex BuildMeshIndex(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads) {
  MeshIndex index{.wall_bounds = stats.wall_bounds, .radius = BoundingRadius(mesh, stats.bounds)};
  threads.RunBoth([&] { index.bvh = BuildBvh(mesh, stats, threads); },
                  [&] {
                    index.solids = FindSolids(mesh, stats);
                    BuildGrids(mesh, stats, threads, index);
                  });
  index.has_solid =
      std::ranges::any_of(index.solids, [](uint32_t first) { return first != kNotSolid; });
  index.group_starts.resize(index.solids.size());
  for (size_t i = mesh.groups.size(); i-- > 0;) index.group_starts[mesh.groups[i]] = i;
  return index;
}

size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count) {
  // For a cell of 128 bytes or 32, the builders also hold a cursor of 8 or a count of 2.
  const size_t grid_bytes = 2 * MaxGridBytes(vertex_count, triangle_count) / 16 * 17;
  return triangle_count * sizeof(TriangleClass) + PeakBvhBytes(triangle_count) +
         std::max(PeakSolidsBytes(vertex_count, triangle_count), grid_bytes);
}

}  // namespace trihit
