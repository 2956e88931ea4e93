#pragma once

#include <optional>

#include "proto/model/filtering.h"
#include "server/search/group_visibility.h"
#include "server/search/slope_limit.h"
#include "trihit/mesh.h"

namespace trihit {

// A query's filter with its names looked up in one mesh. Its size does not depend on the mesh.
struct MeshFilter {
  std::optional<GroupSelection> groups;
  SlopeLimit slope;

  bool operator==(const MeshFilter&) const = default;
};

// Decides which triangles of a mesh one search sees.
class TriangleFilter {
 public:
  TriangleFilter(const Mesh& mesh, const MeshIndex& index, const MeshFilter& filter, int64_t& work)
      : mesh_(mesh),
        groups_(filter.groups ? GroupVisibility::Of(mesh, index, *filter.groups, work) : nullptr),
        slope_(filter.slope) {}

  bool Sees(uint32_t id, const Corners& corners) const {
    return SeesGroupOf(id) && slope_.Allows(corners);
  }

  bool SeesGroupOf(uint32_t id) const {
    return groups_ == nullptr || groups_->Sees(GroupOf(mesh_, id));
  }

  // Returns those of `lanes` whose groups are seen. `id_of` takes a lane.
  LaneSet InSeenGroups(LaneSet lanes, const auto& id_of) const {
    if (groups_ == nullptr) return lanes;
    LaneSet seen = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      seen |= LaneSet{groups_->Sees(GroupOf(mesh_, id_of(lane)))} << lane;
    }
    return seen;
  }

  // Returns those of `lanes` whose slopes are allowed. `corners_of` takes a lane.
  LaneSet WithinSlope(LaneSet lanes, const auto& corners_of) const {
    if (!slope_.is_set()) return lanes;
    LaneSet allowed = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      allowed |= LaneSet{slope_.Allows(corners_of(lane))} << lane;
    }
    return allowed;
  }

  // This is null if all groups are seen.
  const GroupVisibility* groups() const { return groups_.get(); }
  const SlopeLimit& slope() const { return slope_; }

  // Returns null if visible triangles may be anywhere.
  const Footprints* footprints() const {
    return groups_ != nullptr && groups_->footprints() ? &*groups_->footprints() : nullptr;
  }

 private:
  const Mesh& mesh_;
  std::shared_ptr<const GroupVisibility> groups_;
  SlopeLimit slope_;
};

}  // namespace trihit
