#include "server/service/scene_builder.h"

#include "proto/base/errors.h"
#include "proto/codec/query_codec.h"

namespace trihit {
namespace {

// What a placement costs apart from its instances, in the engine's units of about 10 ns.
constexpr int64_t kWorkToAddPlacement = 50;
constexpr int64_t kWorkToJoinPlacement = 20;

}  // namespace

SceneBuilder::SceneBuilder(const v1::Scene& message, v1::SceneVersions& versions)
    : message_(&message), versions_(&versions), status_(CheckScene(message)) {}

uint64_t SceneBuilder::PeakBytes() const {
  uint64_t bytes = sizeof(*this) + sizeof(IndexedScene);
  for (const v1::Placement& placement : message_->placements()) {
    bytes += sizeof(IndexedScene::Part) + IndexedPlacement::PeakBytes(InstanceCount(placement));
  }
  return bytes;
}

bool SceneBuilder::Advance(const Sources& sources, int64_t& work) {
  while (status_.ok() && scene_ == nullptr) {
    if (work <= 0) return false;
    if (const int next = static_cast<int>(parts_.size()); next < message_->placements_size()) {
      const v1::Placement& placement = message_->placements(next);
      status_ = IndexedScene::AboutPlacement(next, placement.mesh(),
                                             AddPlacement(placement, sources, work));
    } else {
      status_ = Finish(work);
    }
  }
  return true;
}

Status SceneBuilder::AddPlacement(const v1::Placement& placement, const Sources& sources,
                                  int64_t& work) {
  const StatusOr<std::span<const Transform>> transforms = DecodeTransforms(placement);
  TRIHIT_RETURN_IF_ERROR(transforms.status());
  const StatusOr<const IndexedMesh*> mesh =
      sources.pinned.Pin(placement.mesh(), placement.mesh_version(), sources.catalog);
  TRIHIT_RETURN_IF_ERROR(mesh.status());
  auto indexed = sources.cache.Get(**mesh, *transforms, unfinished_, work);
  TRIHIT_RETURN_IF_ERROR(indexed.status());
  if (unfinished_) return {};
  work -= kWorkToAddPlacement;
  parts_.reserve(message_->placements_size());
  parts_.push_back({placement.mesh(), *mesh, std::move(*indexed)});
  return {};
}

Status SceneBuilder::Finish(int64_t& work) {
  work -=
      kWorkToJoinPlacement * std::ssize(parts_) + static_cast<int64_t>(InstanceCount(*message_));
  auto built = IndexedScene::Build(std::move(parts_));
  TRIHIT_RETURN_IF_ERROR(built.status());
  scene_ = std::move(*built);
  for (const IndexedScene::Part& part : scene_->parts()) {
    versions_->add_mesh_versions(part.mesh->info().version);
  }
  return {};
}

}  // namespace trihit
