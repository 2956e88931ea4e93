#include "server/search/triangle_filter.h"

#include <cmath>
#include <numbers>

#include "proto/model/filtering.h"
#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"

namespace trihit {

TriangleFilter::TriangleFilter(const Mesh& mesh, std::vector<uint32_t> only,
                               std::vector<uint32_t> skipped,
                               std::optional<float> max_slope_degrees)
    : mesh_(&mesh), only_(std::move(only)), skipped_(std::move(skipped)) {
  std::ranges::sort(only_);
  std::ranges::sort(skipped_);
  for (const uint32_t group : only_) tags_ |= SeesGroup(group) ? GroupTag(group) : 0;
  const size_t group_count = std::max<size_t>(mesh.group_names.size(), 1);
  for (uint32_t group = 0; only_.empty() && group < group_count && tags_ != ~kWallTag; ++group) {
    tags_ |= SeesGroup(group) ? GroupTag(group) : 0;
  }
  if (max_slope_degrees && *max_slope_degrees + kSpareDegrees < 180) {
    const double angle = (*max_slope_degrees + kSpareDegrees) * (std::numbers::pi / 180);
    // Rounding to float drops the last bits, in which maths libraries differ.
    steepest_ = Slope{static_cast<float>(std::sin(angle)), static_cast<float>(std::cos(angle))};
  }
}

bool TriangleFilter::IsWithinSlopeLimit(const Corners& corners) const {
  const Vector<double> normal = Normal(corners);
  return normal.z * steepest_->sine >=
         std::sqrt(normal.x * normal.x + normal.y * normal.y) * steepest_->cosine;
}

bool TriangleFilter::Sees(uint32_t id, const Corners& corners) const {
  const bool sees_all_groups = only_.empty() && skipped_.empty();
  return (sees_all_groups || SeesGroup(GroupOf(*mesh_, id))) &&
         (!steepest_ || IsWithinSlopeLimit(corners));
}

}  // namespace trihit
