#include "api/querier/local_answerer.h"

#include <algorithm>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"

namespace trihit::internal {

Status NotHeld(std::string_view name) {
  return MakeError(StatusCode::kNotFound, "this process holds no mesh named {}; put it first",
                   Quoted(name));
}

Response& LocalAnswerer::Answer(const HeldMeshes& meshes, std::span<const MeshQuery> request) {
  if (std::exchange(meshes_, meshes) != meshes) scenes_.clear();
  scene_count_ = 0;
  response_.source = Source::kEngine;
  response_.results.resize(request.size(), Result());
  response_.scene_versions.resize(request.size());
  for (size_t i = 0; i < request.size(); ++i) {
    StatusOr<Result>& result = response_.results[i];
    if (!result.ok()) result = Result();
    response_.scene_versions[i].clear();
    Status status = request[i].scene == nullptr
                        ? AskMesh(request[i], *result)
                        : AskScene(request[i], *result, response_.scene_versions[i]);
    if (!status.ok()) result = std::move(status);
  }
  return response_;
}

Status LocalAnswerer::AskMesh(const MeshQuery& query, Result& result) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(query.mesh));
  const auto found = meshes_->find(query.mesh);
  if (found == meshes_->end()) return NotHeld(query.mesh);
  const uint64_t version = found->second.info().version;
  if (query.mesh_version != 0 && query.mesh_version != version) {
    return MakeError(StatusCode::kAborted, "mesh {} has version {}, and the query requires {}",
                     Quoted(query.mesh), FormatVersion(version), FormatVersion(query.mesh_version));
  }
  return found->second.Run(query.query, result);
}

Status LocalAnswerer::AskScene(const MeshQuery& query, Result& result,
                               std::vector<uint64_t>& versions) {
  if (!query.mesh.empty() || query.mesh_version != 0) {
    return InvalidArgument(
        "the query has a scene, and a mesh or mesh_version too; give those in the scene's "
        "placements instead");
  }
  const auto placed = std::span(scenes_).first(scene_count_);
  const size_t index = std::ranges::find(placed, query.scene, &PlacedScene::scene) - placed.begin();
  if (index == scene_count_) {
    if (scene_count_++ == scenes_.size()) scenes_.push_back({SceneEngine(*meshes_)});
    scenes_[index].scene = query.scene;
    scenes_[index].status = scenes_[index].engine.Place(*query.scene);
  }
  TRIHIT_RETURN_IF_ERROR(scenes_[index].status);
  TRIHIT_RETURN_IF_ERROR(scenes_[index].engine.Run(query.query, result));
  for (const Placement& placement : query.scene->placements)
    versions.push_back(meshes_->at(placement.mesh).info().version);
  return {};
}

}  // namespace trihit::internal
