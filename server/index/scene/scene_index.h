// A tree over the instances of a whole scene. The instances share the indexes of their meshes.

#pragma once

#include <span>
#include <vector>

#include "server/index/footprints.h"
#include "server/index/mesh_index.h"
#include "server/index/scene/placement_index.h"

namespace trihit {

struct Instance {
  const Mesh* mesh;
  const MeshIndex* index;
  const InstancePose* pose;
};

struct SceneIndex {
  // A node without children.
  static constexpr BvhRef kEmptyNode = 0;
  // Each such instance costs every item a search of its own, however far away it is.
  static constexpr size_t kMaxDirectInstances = 4;

  // Returns a triangle's placed corners.
  Corners CornersOf(uint32_t instance, uint32_t triangle) const {
    const Instance& placed = instances[instance];
    return placed.pose->Place(trihit::CornersOf(*placed.mesh, triangle),
                              Frame(placed.mesh->up_axis));
  }

  bool tree_is_empty() const { return instances.size() == direct.size(); }

  std::vector<Instance> instances;
  // The largest instances with the identity transform, which are searched as plain meshes are.
  std::vector<uint32_t> direct;
  // The tree has all other instances.
  std::vector<BvhNode> nodes;
  BvhRef root = kEmptyNode;
  // Those of the instances in the tree.
  Footprints footprints;
};

struct PlacedMesh {
  const Mesh* mesh;
  const MeshIndex* index;
  const PlacementIndex* placement;
};

// The result refers to what the placements refer to. If it gives up, the result is incomplete.
SceneIndex BuildSceneIndex(std::span<const PlacedMesh> placements, const ReportWork& report);

}  // namespace trihit
