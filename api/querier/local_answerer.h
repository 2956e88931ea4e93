#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trihit/client.h"
#include "trihit/engine.h"

namespace trihit::internal {

// The meshes of a Querier at one moment.
using HeldMeshes = std::shared_ptr<const SceneEngine::Meshes>;

Status NotHeld(std::string_view name);

// Answers requests as a server would. It keeps its memory, and its work on the placements that
// stand still, for the next request.
class LocalAnswerer {
 public:
  // The response lasts until the next call.
  Response& Answer(const HeldMeshes& meshes, std::span<const MeshQuery> request);

 private:
  struct PlacedScene {
    SceneEngine engine;
    const Scene* scene = nullptr;
    Status status = {};
  };

  Status AskMesh(const MeshQuery& query, Result& result) const;
  Status AskScene(const MeshQuery& query, Result& result, std::vector<uint64_t>& versions);

  HeldMeshes meshes_;
  // Those past `scene_count_` are left from earlier requests.
  std::vector<PlacedScene> scenes_;
  size_t scene_count_ = 0;
  Response response_;
};

}  // namespace trihit::internal
