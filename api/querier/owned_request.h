#pragma once

#include <deque>
#include <span>
#include <vector>

#include "trihit/client.h"
#include "trihit/engine.h"

namespace trihit::internal {

// A copy of a request with its points and scenes, for a fallback that runs after the caller has
// changed them. It keeps its memory for the next one.
class OwnedRequest {
 public:
  // A mesh that is asked at any version is asked at the one in `meshes`. Returns whether those
  // have all that the request asks.
  bool Assign(std::span<const MeshQuery> request, const SceneEngine::Meshes& meshes);

  std::span<const MeshQuery> queries() const { return queries_; }

 private:
  std::vector<MeshQuery> queries_;
  std::vector<std::vector<float>> coordinates_;
  std::vector<const Scene*> given_scenes_;
  // One for each of those, and the rest are spare. Unlike a vector, it leaves them in place.
  std::deque<Scene> scenes_;
};

}  // namespace trihit::internal
