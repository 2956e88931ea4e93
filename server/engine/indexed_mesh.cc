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
  std::unique_ptr<IndexedMesh> built(new IndexedMesh(std::move(mesh), stats, threads));
  if (options.rectangle_grid) built->AddRectangleGrid(options.cancelled);
  if (threads.cancelled()) return Status(StatusCode::kCancelled, "the mesh was no longer wanted");
  built->info_.memory_bytes = built->memory_bytes();
  return built;
} catch (const std::bad_alloc&) {
  return Status(StatusCode::kResourceExhausted,
                "memory ran out while the mesh was indexed; free some, or split the mesh");
}

uint64_t IndexedMesh::PeakBuildBytes(size_t vertex_count, size_t triangle_count) {
  return MeshBytes(vertex_count, triangle_count, true) +
         PeakIndexBytes(vertex_count, triangle_count);
}

IndexedMesh::IndexedMesh(Mesh mesh, const MeshStats& stats, BuildThreads& threads)
    : mesh_(std::move(mesh)), index_(mesh_, stats, threads) {
  const Frame frame(mesh_.up_axis);
  const auto& [low, high] = stats.bounds;
  info_ = {.version = MeshVersion(mesh_),
           .up_axis = mesh_.up_axis,
           .vertex_count = static_cast<uint32_t>(mesh_.vertices.size()),
           .triangle_count = static_cast<uint32_t>(mesh_.triangles.size()),
           .degenerate_count = stats.degenerate_count,
           .bounds_min = frame.Out({low[0], low[1], low[2]}),
           .bounds_max = frame.Out({high[0], high[1], high[2]}),
           .groups = DescribeGroups(mesh_, index_.solids)};
  bytes_without_grid_ =
      MeshBytes(mesh_.vertices.size(), mesh_.triangles.size(), !mesh_.groups.empty()) +
      index_.bytes();
  for (uint32_t i = 0; i < info_.groups.size(); ++i) {
    const Group& group = info_.groups[i];
    group_by_name_.emplace(group.name, i);
    bytes_without_grid_ += kBytesPerGroup + 2 * group.name.size();
  }
}

void IndexedMesh::AddRectangleGrid(const std::atomic<bool>* cancelled) {
  const StandardFloatMode float_mode;
  const BuildThreads threads(1, cancelled);
  RectangleGrid grid = BuildRectangleGrid(mesh_, threads);
  if (threads.cancelled()) return;
  rectangle_grid_ = std::move(grid);
  index_.rectangle_grid = &rectangle_grid_;
}

uint64_t IndexedMesh::memory_bytes() const {
  const RectangleGrid* const grid = index_.rectangle_grid;
  return bytes_without_grid_ + (grid != nullptr ? grid->bytes() : 0);
}

std::optional<uint32_t> IndexedMesh::FindGroup(std::string_view name) const {
  const auto found = group_by_name_.find(name);
  return found == group_by_name_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace trihit
