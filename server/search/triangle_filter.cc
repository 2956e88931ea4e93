#include "server/search/triangle_filter.h"

#include <utility>

#include "proto/model/filtering.h"

namespace trihit {

TriangleFilter::TriangleFilter(const Mesh& mesh, std::vector<uint32_t> only,
                               std::vector<uint32_t> skipped,
                               std::optional<float> max_slope_degrees)
    : mesh_(&mesh),
      only_(std::move(only)),
      skipped_(std::move(skipped)),
      slope_(max_slope_degrees) {
  std::ranges::sort(only_);
  std::ranges::sort(skipped_);
  for (const uint32_t group : only_) tags_ |= SeesGroup(group) ? GroupTag(group) : 0;
  const size_t group_count = std::max<size_t>(mesh.group_names.size(), 1);
  for (uint32_t group = 0; only_.empty() && group < group_count && tags_ != ~kWallTag; ++group) {
    tags_ |= SeesGroup(group) ? GroupTag(group) : 0;
  }
}

bool TriangleFilter::Sees(uint32_t id, const Corners& corners) const {
  const bool sees_all_groups = only_.empty() && skipped_.empty();
  return (sees_all_groups || SeesGroup(GroupOf(*mesh_, id))) && slope_.Allows(corners);
}

}  // namespace trihit
