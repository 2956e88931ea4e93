#include "api/querier/owned_request.h"

#include <algorithm>

#include "proto/model/query_kind.h"

namespace trihit::internal {

bool OwnedRequest::Assign(std::span<const MeshQuery> request, const SceneEngine::Meshes& meshes) {
  bool has_all = true;
  const auto pin = [&](auto& asker) {
    const auto found = meshes.find(asker.mesh);
    const uint64_t held = found == meshes.end() ? 0 : found->second.info().version;
    if (asker.mesh_version == 0) asker.mesh_version = held;
    has_all &= held != 0 && asker.mesh_version == held;
  };
  queries_.assign(request.begin(), request.end());
  coordinates_.resize(request.size());
  given_scenes_.clear();
  for (size_t i = 0; i < request.size(); ++i) {
    MeshQuery& query = queries_[i];
    const std::span<const float> coordinates = Coordinates(query.query);
    coordinates_[i].assign(coordinates.begin(), coordinates.end());
    SetCoordinates(query.query, coordinates_[i]);
    if (query.scene == nullptr) {
      pin(query);
      continue;
    }
    const size_t index = std::ranges::find(given_scenes_, query.scene) - given_scenes_.begin();
    if (index == given_scenes_.size()) {
      given_scenes_.push_back(query.scene);
      if (index == scenes_.size()) scenes_.emplace_back();
      scenes_[index] = *query.scene;
      std::ranges::for_each(scenes_[index].placements, pin);
    }
    query.scene = &scenes_[index];
  }
  return has_all;
}

}  // namespace trihit::internal
