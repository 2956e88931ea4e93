#include "client/common/flat_scene.h"

#include <set>
#include <tuple>

#include "client/common/bounds.h"
#include "client/common/quantities.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_version.h"

namespace trihit {
namespace {

// A downloaded mesh, and where its groups start among those of the flat mesh.
struct SourceMesh {
  Mesh mesh;
  uint32_t first_group = 0;
};

Status ReserveTriangles(const ServedScene& served, const std::set<uint32_t>& skipped, Mesh& mesh) {
  uint64_t triangles = 0;
  uint64_t vertices = 0;
  uint32_t instance = 0;
  for (const Placement& placement : served.scene.placements) {
    const MeshInfo& info = served.meshes.at(placement.mesh);
    for (size_t i = 0; i < placement.transforms.size(); ++i) {
      if (skipped.contains(instance++)) continue;
      triangles += info.triangle_count;
      vertices += info.vertex_count;
    }
  }
  if (triangles == 0) {
    return MakeError(StatusCode::kFailedPrecondition,
                     "no instance of the scene is left to see; add one, or skip fewer");
  }
  if (triangles > kMaxTriangles || vertices > kMaxVertices) {
    return MakeError(StatusCode::kResourceExhausted,
                     "the scene's instances have {} triangles and {} vertices, and this command "
                     "holds at most {} and {}; give it a part of the scene",
                     FormatCount(triangles), FormatCount(vertices), FormatCount(kMaxTriangles),
                     FormatCount(kMaxVertices));
  }
  mesh.vertices.reserve(vertices);
  mesh.triangles.reserve(triangles);
  mesh.groups.reserve(triangles);
  return {};
}

void AppendInstance(const SourceMesh& source, const Transform& transform, Mesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (const Vec3& vertex : source.mesh.vertices) mesh.vertices.push_back(transform.Apply(vertex));
  for (size_t i = 0; i < source.mesh.triangles.size(); ++i) {
    const auto [a, b, c] = source.mesh.triangles[i];
    mesh.triangles.push_back({first + a, first + b, first + c});
    mesh.groups.push_back(source.first_group + GroupOf(source.mesh, i));
  }
}

}  // namespace

StatusOr<FlatScene> FlattenScene(
    const ServedScene& served, std::span<const uint32_t> skipped,
    const std::function<StatusOr<Mesh>(const std::string&)>& download) {
  const std::set<uint32_t> hidden(skipped.begin(), skipped.end());
  FlatScene flat = {.first_triangles = {0}};
  TRIHIT_RETURN_IF_ERROR(ReserveTriangles(served, hidden, flat.mesh));
  std::map<std::string, SourceMesh> sources;
  for (const auto& [name, info] : served.meshes) {
    TRIHIT_ASSIGN_OR_RETURN(Mesh mesh, download(name));
    if (MeshVersion(mesh) != info.version) {
      return MakeError(StatusCode::kAborted,
                       "mesh {} was replaced as the scene was read; try again", Quoted(name));
    }
    sources[name] = {std::move(mesh), static_cast<uint32_t>(flat.info.groups.size())};
    flat.mesh.up_axis = flat.info.up_axis = info.up_axis;
    for (const Group& group : info.groups) {
      flat.info.groups.push_back(group);
      flat.mesh.group_names.push_back(group.name);
    }
  }
  for (const Placement& placement : served.scene.placements) {
    for (const Transform& transform : placement.transforms) {
      if (!hidden.contains(flat.first_triangles.size() - 1))
        AppendInstance(sources[placement.mesh], transform, flat.mesh);
      flat.first_triangles.push_back(flat.mesh.triangles.size());
    }
  }
  flat.info.triangle_count = flat.mesh.triangles.size();
  std::tie(flat.info.bounds_min, flat.info.bounds_max) = BoundsOf(flat.mesh, flat.mesh.triangles);
  return flat;
}

}  // namespace trihit
