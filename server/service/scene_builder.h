// Indexes one scene of a request.

#pragma once

#include <functional>
#include <memory>

#include "server/engine/indexed_scene.h"
#include "server/store/placement_cache.h"
#include "trihit/v1/collision.pb.h"

namespace trihit {

// The most memory that the scene holds. It includes cached placements, which may be evicted while
// they are in use.
uint64_t PeakSceneBytes(const v1::Scene& message);

using PinMesh = std::function<StatusOr<const IndexedMesh*>(const v1::Placement&)>;

// Fills `versions` if it succeeds.
StatusOr<std::unique_ptr<IndexedScene>> BuildScene(const v1::Scene& message, const PinMesh& pin,
                                                   PlacementCache& cache, const ReportWork& report,
                                                   v1::SceneVersions& versions);

}  // namespace trihit
