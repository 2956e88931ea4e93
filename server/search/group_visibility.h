#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/index/footprints.h"
#include "server/index/mesh_index.h"

namespace trihit {

// The groups of one mesh that a filter names.
struct GroupSelection {
  // These are sorted and distinct.
  std::vector<uint32_t> groups;
  // If this is false, they are the only ones that are seen.
  bool skipped = false;

  bool operator==(const GroupSelection&) const = default;
};

// The groups that a selection lets through, and the parts of the mesh's indexes that hold them.
class GroupVisibility {
 public:
  // Works it out, taking the cost from `work`, unless this thread has done so lately.
  static std::shared_ptr<const GroupVisibility> Of(const Mesh& mesh, const MeshIndex& index,
                                                   const GroupSelection& selection, int64_t& work);

  bool Sees(uint32_t group) const { return seen_[group]; }

  // For each node of the BVH, the children that may hold a visible triangle.
  const uint16_t* lanes() const { return lanes_.data(); }
  // The lowest node that has all visible triangles under it.
  BvhRef root() const { return root_; }
  // Where the visible groups are. It is absent if they are most of the mesh.
  const std::optional<Footprints>& footprints() const { return footprints_; }

 private:
  // These return their cost.
  int64_t Compute(const Mesh& mesh, const MeshIndex& index);
  int64_t MarkSeen(const Mesh& mesh, const GroupIndex& index);
  void UnmarkSkipped(const Mesh& mesh, const MeshIndex& index);

  uint64_t index_serial_ = 0;
  GroupSelection selection_;

  std::vector<bool> seen_;
  std::vector<uint16_t> lanes_;
  BvhRef root_ = Bvh::kRoot;
  std::optional<Footprints> footprints_;
};

}  // namespace trihit
