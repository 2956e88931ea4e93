#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/engine/indexed_scene.h"
#include "server/store/pinned_meshes.h"
#include "server/store/placement_cache.h"
#include "trihit/v1/collision.pb.h"

namespace trihit {

// Indexes one scene of a request a part at a time, so that a large one can be built in slices.
class SceneBuilder {
 public:
  struct Sources {
    PinnedMeshes& pinned;
    Catalog::Reader& catalog;
    PlacementCache& cache;
  };

  // `versions` is filled if the scene is built. Both messages must outlive the builder.
  SceneBuilder(const v1::Scene& message, v1::SceneVersions& versions);

  // The most memory that the scene holds. It includes cached placements, which may be evicted while
  // they are in use.
  uint64_t PeakBytes() const;

  // Spends `work`, and returns whether the scene is built or has failed.
  bool Advance(const Sources& sources, int64_t& work);

  // Once Advance has returned true, there is either a failure or a scene.
  const Status& status() const { return status_; }
  const IndexedScene& scene() const { return *scene_; }

 private:
  Status AddPlacement(const v1::Placement& placement, const Sources& sources, int64_t& work);
  Status Finish(int64_t& work);

  const v1::Scene* message_;
  v1::SceneVersions* versions_;
  std::vector<IndexedScene::Part> parts_;
  std::optional<PlacementCache::Miss> unfinished_;
  std::unique_ptr<IndexedScene> scene_;
  Status status_;
};

}  // namespace trihit
