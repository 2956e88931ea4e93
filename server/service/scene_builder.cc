#include "server/service/scene_builder.h"

#include "proto/base/errors.h"
#include "proto/codec/query_codec.h"

namespace trihit {
namespace {

// What a placement costs apart from its instances.
constexpr int64_t kWorkToAddPlacement = 50;

}  // namespace

uint64_t PeakSceneBytes(const v1::Scene& message) {
  uint64_t bytes = sizeof(IndexedScene);
  for (const v1::Placement& placement : message.placements()) {
    bytes += sizeof(IndexedScene::Part) + IndexedPlacement::PeakBytes(InstanceCount(placement));
  }
  return bytes;
}

StatusOr<std::unique_ptr<IndexedScene>> BuildScene(const v1::Scene& message, const PinMesh& pin,
                                                   PlacementCache& cache, const ReportWork& report,
                                                   v1::SceneVersions& versions) {
  TRIHIT_RETURN_IF_ERROR(CheckScene(message));
  std::vector<IndexedScene::Part> parts;
  parts.reserve(message.placements_size());
  const auto add = [&](const v1::Placement& placement) -> Status {
    if (!GoesOn(report, kWorkToAddPlacement)) return GaveUp();
    TRIHIT_ASSIGN_OR_RETURN(const std::span<const Transform> transforms,
                            DecodeTransforms(placement));
    TRIHIT_ASSIGN_OR_RETURN(const IndexedMesh* mesh, pin(placement));
    TRIHIT_ASSIGN_OR_RETURN(auto indexed, cache.Get(*mesh, transforms, report));
    parts.push_back({placement.mesh(), mesh, std::move(indexed)});
    return {};
  };
  for (int i = 0; i < message.placements_size(); ++i) {
    const v1::Placement& placement = message.placements(i);
    TRIHIT_RETURN_IF_ERROR(IndexedScene::AboutPlacement(i, placement.mesh(), add(placement)));
  }
  TRIHIT_ASSIGN_OR_RETURN(auto scene, IndexedScene::Build(std::move(parts), report));
  for (const IndexedScene::Part& part : scene->parts())
    versions.add_mesh_versions(part.mesh->info().version);
  return scene;
}

}  // namespace trihit
