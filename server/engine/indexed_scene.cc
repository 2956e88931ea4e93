#include "server/engine/indexed_scene.h"

#include <algorithm>
#include <cstring>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "server/geometry/float_mode.h"

namespace trihit {
namespace {

constexpr int64_t kWorkToPoseInstance = 7;

Box BoundsInFrame(const MeshInfo& info) {
  const Frame frame(info.up_axis);
  return {ToFloat4(frame.In(info.bounds_min)), ToFloat4(frame.In(info.bounds_max))};
}

}  // namespace

StatusOr<std::shared_ptr<const IndexedPlacement>> IndexedPlacement::Build(
    const IndexedMesh& mesh, std::span<const Transform> transforms, const ReportWork& report) {
  const StandardFloatMode float_mode;
  PlacementIndexBuilder builder(BoundsInFrame(mesh.info()), mesh.index().radius,
                                mesh.info().up_axis, transforms.size());
  const std::shared_ptr<IndexedPlacement> built(new IndexedPlacement(mesh.info().version));
  built->transforms_.reserve(transforms.size());
  for (const Transform& transform : transforms) {
    if (!GoesOn(report, kWorkToPoseInstance)) return GaveUp();
    TRIHIT_RETURN_IF_ERROR(builder.Add(transform));
    built->transforms_.push_back(transform);
  }
  built->index_ = std::move(builder).Finish(report);
  if (!GoesOn(report, 0)) return GaveUp();
  return std::shared_ptr<const IndexedPlacement>(built);
}

// Nearly every node has three children or more, so there is at most one for every two instances.
// The placement's vector of them may be twice too large, and the scene copies them.
uint64_t IndexedPlacement::PeakBytes(size_t instance_count) {
  constexpr size_t kPerInstance =
      sizeof(Transform) + sizeof(InstancePose) + sizeof(Instance) + 2 * sizeof(TreeEntry);
  return sizeof(IndexedPlacement) + instance_count * kPerInstance +
         3 * (instance_count / 2 + 2) * sizeof(BvhNode);
}

bool IndexedPlacement::Matches(const IndexedMesh& mesh,
                               std::span<const Transform> transforms) const {
  return mesh.info().version == mesh_version_ && transforms.size() == transforms_.size() &&
         (transforms.empty() ||
          std::memcmp(transforms.data(), transforms_.data(), transforms.size_bytes()) == 0);
}

Status IndexedScene::CheckSize(size_t placement_count, size_t instance_count) {
  if (placement_count == 0)
    return InvalidArgument(
        "the scene has no placement; give at least one, which may have no instances");
  if (placement_count <= kMaxPlacements && instance_count <= kMaxInstances) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "the scene has {} placements and {} instances, and the limits are {} and {}; "
                   "merge what stands still into one mesh",
                   placement_count, instance_count, kMaxPlacements, kMaxInstances);
}

Status IndexedScene::AboutPlacement(size_t number, std::string_view mesh_name,
                                    const Status& status) {
  return status.ok() ? status
                     : WithContext(fmt::format("placement {} (mesh {})", number, Quoted(mesh_name)),
                                   status);
}

StatusOr<std::unique_ptr<IndexedScene>> IndexedScene::Build(std::vector<Part> parts,
                                                            const ReportWork& report) {
  const StandardFloatMode float_mode;
  size_t instance_count = 0;
  for (const Part& part : parts) instance_count += part.placement->index().poses.size();
  TRIHIT_RETURN_IF_ERROR(CheckSize(parts.size(), instance_count));
  const auto up = [](const Part& part) {
    return part.mesh->mesh().up_axis == UpAxis::kY ? 'y' : 'z';
  };
  for (size_t i = 1; i < parts.size(); ++i) {
    if (up(parts[i]) == up(parts[0])) continue;
    return AboutPlacement(
        i, parts[i].mesh_name,
        InvalidArgument(
            "it has {} up, but mesh {} has {} up; upload it again with `trihit put --up {}`, and "
            "turn it upright in its transforms",
            up(parts[i]), Quoted(parts[0].mesh_name), up(parts[0]), up(parts[0])));
  }
  std::unique_ptr<IndexedScene> scene(new IndexedScene(std::move(parts), report));
  if (!GoesOn(report, 0)) return GaveUp();
  return scene;
}

IndexedScene::IndexedScene(std::vector<Part> parts, const ReportWork& report)
    : parts_(std::move(parts)) {
  std::vector<PlacedMesh> placed;
  placed.reserve(parts_.size());
  for (Part& part : parts_) {
    part.mesh_name = {};
    placed.push_back({&part.mesh->mesh(), &part.mesh->index(), &part.placement->index()});
    meshes_.push_back(part.mesh);
    has_solid_ |= part.mesh->index().has_solid;
  }
  std::ranges::sort(meshes_);
  meshes_.erase(std::ranges::unique(meshes_).begin(), meshes_.end());
  index_ = BuildSceneIndex(placed, report);
}

// An IndexedMesh holds its Mesh, so both sort alike by address.
const IndexedMesh& IndexedScene::MeshOf(uint32_t instance) const {
  return **std::ranges::lower_bound(meshes_, index_.instances[instance].mesh, {},
                                    [](const IndexedMesh* mesh) { return &mesh->mesh(); });
}

uint64_t IndexedScene::bytes() const {
  return sizeof(*this) + parts_.size() * (sizeof(Part) + sizeof(void*)) +
         index_.instances.capacity() * sizeof(Instance) + index_.nodes.capacity() * sizeof(BvhNode);
}

}  // namespace trihit
