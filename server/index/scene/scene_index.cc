#include "server/index/scene/scene_index.h"

#include <algorithm>
#include <functional>

namespace trihit {
namespace {

constexpr int64_t kWorkToCopyNode = 10;
constexpr int64_t kWorkToJoinPlacement = 20;

// Copies a placement's tree but for its root, whose children become entries of the scene's tree.
void AddTree(const PlacementIndex& placement, uint32_t first_instance, SceneIndex& scene,
             std::vector<TreeEntry>& entries, const ReportWork& report) {
  const auto first_node = static_cast<BvhRef>(scene.nodes.size());
  const auto renumbered = [&](BvhRef ref) {
    return ref + ((ref & kLeafBit) != 0 ? first_instance : first_node);
  };
  for (const BvhNode& source : std::span(placement.nodes).first(placement.nodes.size() - 1)) {
    if (!GoesOn(report, kWorkToCopyNode)) return;
    BvhNode& node = scene.nodes.emplace_back(source);
    std::ranges::transform(node.children, node.children.begin(), renumbered);
  }
  const BvhNode& root = placement.nodes.back();
  for (uint32_t lane = 0; lane < kLanes && root.tags[lane] != 0; ++lane)
    entries.push_back({root.ChildBox(lane), renumbered(root.children[lane])});
}

// More instances would cover most of the cells.
constexpr size_t kMaxFootprints = 512;

std::vector<Box> InstanceBoxes(const SceneIndex& scene) {
  std::vector<Box> boxes;
  for (const BvhNode& node : scene.nodes) {
    for (uint32_t lane = 0; lane < kLanes && node.tags[lane] != 0; ++lane) {
      if ((node.children[lane] & kLeafBit) != 0) boxes.push_back(node.ChildBox(lane));
    }
  }
  return boxes;
}

}  // namespace

SceneIndex BuildSceneIndex(std::span<const PlacedMesh> placements, const ReportWork& report) {
  SceneIndex scene;
  size_t instance_count = 0, node_count = 2;
  for (const PlacedMesh& placed : placements) {
    instance_count += placed.placement->poses.size();
    node_count += placed.placement->nodes.size();
  }
  scene.instances.reserve(instance_count);
  scene.nodes.reserve(node_count);
  AppendTree({}, scene.nodes);

  std::vector<TreeEntry> entries, identities;
  for (const auto& [mesh, index, placement] : placements) {
    if (!GoesOn(report, kWorkToJoinPlacement + std::ssize(placement->poses) / 2)) return scene;
    const auto first = static_cast<uint32_t>(scene.instances.size());
    for (const InstancePose& pose : placement->poses)
      scene.instances.push_back({mesh, index, &pose});
    AddTree(*placement, first, scene, entries, report);
    if (const auto& identity = placement->identity)
      identities.push_back({identity->box, identity->ref + first});
  }

  // A small mesh beside a large one, such as a shut door, is quicker to find through the tree.
  const auto triangle_count = [&](const TreeEntry& entry) {
    return scene.instances[entry.ref - kLeafBit].mesh->triangles.size();
  };
  std::ranges::stable_sort(identities, std::greater(), triangle_count);
  for (const TreeEntry& identity : identities) {
    if (scene.direct.size() < SceneIndex::kMaxDirectInstances &&
        16 * triangle_count(identity) >= triangle_count(identities[0])) {
      scene.direct.push_back(identity.ref - kLeafBit);
    } else {
      entries.push_back(identity);
    }
  }
  scene.root = AppendTree(entries, scene.nodes, report);
  if (GoesOn(report, 0) && !entries.empty() && instance_count <= kMaxFootprints)
    scene.footprints = Footprints(InstanceBoxes(scene));
  return scene;
}

}  // namespace trihit
