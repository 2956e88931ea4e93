// A tree over the instances of a whole scene. The instances share the indexes of their meshes.

#pragma once

#include <span>
#include <vector>

#include "server/index/mesh_index.h"
#include "server/index/scene/placement_index.h"

namespace trihit {

struct Instance {
  const Mesh* mesh;
  const MeshIndex* index;
  const InstancePose* pose;
};

// A coarse picture of where a few instances stand, seen from above. It spares most vertical lines
// the tree.
class Footprints {
 public:
  // With no boxes, every point may be covered.
  Footprints() { rows_.fill(UINT64_MAX); }
  explicit Footprints(std::span<const Box> boxes);

  bool MayCover(const Vec3& p) const {
    const Int4 cell = CellOf(ToFloat4(p));
    return (rows_[cell[1]] >> cell[0] & 1) != 0;
  }

 private:
  static constexpr int kCells = 64;

  // This never decreases, so a point in a box gets a cell between those of its corners. The boxes
  // leave the outermost cells free, for the points beyond them.
  Int4 CellOf(Float4 at) const {
    return __builtin_convertvector(
        Lesser(Greater((at - origin_) * scale_ + 1, Float4{}), Float4{} + (kCells - 1)), Int4);
  }

  Float4 origin_ = {};
  Float4 scale_ = {};
  std::array<uint64_t, kCells> rows_ = {};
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

// The result refers to what the placements refer to.
SceneIndex BuildSceneIndex(std::span<const PlacedMesh> placements);

}  // namespace trihit
