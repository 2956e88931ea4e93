#include "server/index/mesh_index.h"

namespace trihit {
namespace {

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

}  // namespace

MeshIndex::MeshIndex(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads)
    : wall_bounds(stats.wall_bounds), radius(BoundingRadius(mesh, stats.bounds)) {
  threads.RunBoth(
      [&] {
        bvh = BuildBvh(mesh, stats, threads);
        if (!threads.cancelled()) groups = BuildGroupIndex(mesh, bvh);
      },
      [&] {
        solids = FindSolids(mesh, stats);
        edge_grid = BuildEdgeGrid(mesh, stats, threads);
      });
  has_solid = std::ranges::any_of(solids, [](uint32_t first) { return first != kNotSolid; });
  group_starts.resize(solids.size());
  for (size_t i = mesh.groups.size(); i-- > 0;) group_starts[mesh.groups[i]] = i;
}

// The group index is built in less than the BVH's builder has just freed.
size_t PeakIndexBytes(size_t vertex_count, size_t triangle_count) {
  return triangle_count * sizeof(TriangleClass) + PeakBvhBytes(triangle_count) +
         std::max(PeakSolidsBytes(vertex_count, triangle_count), PeakEdgeGridBytes(triangle_count));
}

}  // namespace trihit
