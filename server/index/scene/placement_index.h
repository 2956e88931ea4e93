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

  // The columns of an approximate inverse of the matrix, which takes a query into the mesh's Frame.
  // That may rule triangles out, but never decides.
  std::array<Float4, 3> inverse = {};
  // No row of the inverse has a greater sum of sizes.
  float inverse_norm = 0;
  // The inverse takes each point of a placed triangle to within this of the mesh's own triangle, on
  // each axis. It is infinite if the inverse is of no use.
  float inverse_error = kInfinity;

  Float4 ApplyInverse(Float4 v) const {
    return inverse[0] * v[0] + inverse[1] * v[1] + inverse[2] * v[2];
  }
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

class PlacementIndexBuilder {
 public:
  // `bounds` is around all the mesh's triangles, in its Frame, and they lie within `radius` of its
  // centre.
  PlacementIndexBuilder(const Box& bounds, float radius, UpAxis up, size_t instance_count);

  // A failure names the instance.
  Status Add(const Transform& transform);
  PlacementIndex Finish(const ReportWork& report) &&;

 private:
  Frame frame_;
  float radius_;
  // These two have the caller's axes.
  Box bounds_;
  Float4 largest_coordinates_;
  Float4 largest_in_frame_;
  PlacementIndex index_;
  std::vector<TreeEntry> entries_;
};

}  // namespace trihit
