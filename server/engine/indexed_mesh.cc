#include "server/engine/indexed_mesh.h"

#include "proto/base/errors.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "server/geometry/float_mode.h"
#include "server/geometry/frame.h"

namespace trihit {
namespace {

// A group takes this much in the mesh, the info and the table of names, beside its name's bytes.
constexpr size_t kBytesPerGroup = 128;

size_t MeshBytes(size_t vertex_count, size_t triangle_count, bool grouped) {
  return sizeof(IndexedMesh) + vertex_count * sizeof(Vec3) +
         triangle_count * (sizeof(Triangle) + (grouped ? sizeof(uint32_t) : 0));
}

std::vector<Group> DescribeGroups(const Mesh& mesh, const std::vector<uint32_t>& solids) {
  std::vector<Group> groups(solids.size());
  for (size_t i = 0; i < groups.size(); ++i) {
    groups[i].name = mesh.group_names.empty() ? kDefaultGroupName : mesh.group_names[i];
    groups[i].closed = solids[i] != kNotSolid;
  }
  if (mesh.groups.empty()) groups[0].triangle_count = mesh.triangles.size();
  for (const uint32_t group : mesh.groups) ++groups[group].triangle_count;
  return groups;
}

}  // namespace

StatusOr<std::unique_ptr<IndexedMesh>> IndexedMesh::Build(Mesh mesh,
                                                          const BuildOptions& options) try {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateMesh(mesh));
  mesh.vertices.shrink_to_fit();
  mesh.triangles.shrink_to_fit();
  mesh.groups.shrink_to_fit();
  BuildThreads threads(options.threads, options.cancelled);
  const MeshStats stats = ComputeMeshStats(mesh);
  MeshIndex index = BuildMeshIndex(mesh, stats, threads);
  if (threads.cancelled()) return Status(StatusCode::kCancelled, "the mesh was no longer wanted");
  return std::unique_ptr<IndexedMesh>(new IndexedMesh(std::move(mesh), std::move(index), stats));
} catch (const std::bad_alloc&) {
  return Status(StatusCode::kResourceExhausted,
                "memory ran out while the mesh was indexed; free some, or split the mesh");
}

uint64_t IndexedMesh::PeakBuildBytes(size_t vertex_count, size_t triangle_count) {
  return MeshBytes(vertex_count, triangle_count, true) +
         PeakIndexBytes(vertex_count, triangle_count);
}

IndexedMesh::IndexedMesh(Mesh mesh, MeshIndex index, const MeshStats& stats)
    : mesh_(std::move(mesh)), index_(std::move(index)) {
  const Frame frame(mesh_.up_axis);
  const auto& [low, high] = stats.bounds;
  info_ = {.version = MeshVersion(mesh_),
           .up_axis = mesh_.up_axis,
           .vertex_count = static_cast<uint32_t>(mesh_.vertices.size()),
           .triangle_count = static_cast<uint32_t>(mesh_.triangles.size()),
           .degenerate_count = stats.degenerate_count,
           .bounds_min = frame.Out({low[0], low[1], low[2]}),
           .bounds_max = frame.Out({high[0], high[1], high[2]}),
           .memory_bytes =
               MeshBytes(mesh_.vertices.size(), mesh_.triangles.size(), !mesh_.groups.empty()) +
               index_.bytes(),
           .groups = DescribeGroups(mesh_, index_.solids)};
  for (uint32_t i = 0; i < info_.groups.size(); ++i) {
    const Group& group = info_.groups[i];
    group_by_name_.emplace(group.name, i);

    info_.memory_bytes += kBytesPerGroup + 2 * group.name.size();
  }
}

std::optional<uint32_t> IndexedMesh::FindGroup(std::string_view name) const {
  const auto found = group_by_name_.find(name);
  return found == group_by_name_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace trihit
