#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "server/index/block.h"
#include "server/index/bvh/bvh.h"
#include "server/search/slope_limit.h"
#include "trihit/mesh.h"

namespace trihit {

// Decides which triangles one query sees. It refers to the mesh.
class TriangleFilter {
 public:
  // If `only` is empty, all groups are seen but the `skipped`.
  TriangleFilter(const Mesh& mesh, std::vector<uint32_t> only, std::vector<uint32_t> skipped,
                 std::optional<float> max_slope_degrees);

  bool Sees(uint32_t id, const Corners& corners) const;

  // Returns those of `lanes` that are seen. `corners_of` takes a lane.
  template <typename CornersOfLane>
  LaneSet VisibleLanes(const Block& block, LaneSet lanes, const CornersOfLane& corners_of) const {
    LaneSet visible = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      visible |= LaneSet{Sees(block.id(lane), corners_of(lane))} << lane;
    }
    return visible;
  }

  bool SeesGroup(uint32_t group) const {
    return (only_.empty() || std::ranges::binary_search(only_, group)) &&
           !std::ranges::binary_search(skipped_, group);
  }

  // A subtree with none of these holds nothing that is seen.
  Tags tags() const { return tags_; }

  bool operator==(const TriangleFilter&) const = default;

 private:
  const Mesh* mesh_;
  // These are sorted lists, so a filter's size does not depend on how many groups the mesh has.
  std::vector<uint32_t> only_;
  std::vector<uint32_t> skipped_;
  Tags tags_ = 0;
  SlopeLimit slope_;
};

}  // namespace trihit
