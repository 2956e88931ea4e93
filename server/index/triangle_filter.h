#ifndef TRIHIT_SERVER_INDEX_TRIANGLE_FILTER_H_
#define TRIHIT_SERVER_INDEX_TRIANGLE_FILTER_H_

#include <optional>
#include <vector>

#include "server/index/block.h"
#include "server/index/bvh.h"
#include "trihit/mesh.h"

namespace trihit {

// Which triangles one query sees. Refers to the mesh.
class TriangleFilter {
 public:
  // `seen_groups` has an entry for each group.
  TriangleFilter(const Mesh& mesh, std::vector<bool> seen_groups,
                 std::optional<float> max_slope_degrees);

  // Those of `lanes` that are seen.
  LaneSet Keep(const Block& block, LaneSet lanes) const;

  bool SeesGroup(uint32_t group) const { return seen_groups_[group]; }

  // A subtree with none of these holds nothing that is seen.
  Tags tags() const { return tags_; }

 private:
  struct Slope {
    float sine;
    float cosine;
  };

  bool IsGentle(const Corners& corners) const;

  const Mesh* mesh_;
  std::vector<bool> seen_groups_;
  Tags tags_ = 0;
  std::optional<Slope> steepest_;
};

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_TRIANGLE_FILTER_H_
