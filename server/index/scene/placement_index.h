// The poses of one mesh's instances, and a tree over their boxes. It depends only on the transforms
// and on the mesh's bounds and up axis, so it can be kept for as long as those stay the same.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/geometry/pose.h"
#include "server/index/scene/instance_tree.h"
#include "trihit/status.h"

namespace trihit {

struct InstancePose : Pose {
  using Pose::Pose;

  // A box of the mesh's BVH, placed by its centre and extent and widened by this, holds its placed
  // triangles with the margins that a BVH promises. It is infinite if that placing could overflow.
  Float4 box_margin = {};
};

struct PlacementIndex {
  std::vector<InstancePose> poses;
  // The root is the last node.
  std::vector<BvhNode> nodes;
  // The first instance with the identity transform. It is not in the tree, since the mesh's own
  // indexes can answer for it.
  std::optional<TreeEntry> identity;

  size_t bytes() const {
    return poses.capacity() * sizeof(InstancePose) + nodes.capacity() * sizeof(BvhNode);
  }
};

// `bounds` is around all the mesh's triangles, in its Frame. A failure names the instance.
StatusOr<PlacementIndex> BuildPlacementIndex(const Box& bounds, UpAxis up,
                                             std::span<const Transform> transforms);

}  // namespace trihit
