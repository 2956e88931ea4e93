#include "server/index/triangle_filter.h"

#include <cmath>
#include <numbers>

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"

namespace trihit {
namespace {

// So that a ramp built at 45 degrees passes a limit of 45.
constexpr double kSpareDegrees = 0.001;

}  // namespace

TriangleFilter::TriangleFilter(const Mesh& mesh, std::vector<bool> seen_groups,
                               std::optional<float> max_slope_degrees)
    : mesh_(&mesh), seen_groups_(std::move(seen_groups)) {
  for (uint32_t group = 0; group < seen_groups_.size(); ++group) {
    if (seen_groups_[group]) tags_ |= GroupTag(group);
  }
  if (max_slope_degrees && *max_slope_degrees + kSpareDegrees < 180) {
    const double angle = (*max_slope_degrees + kSpareDegrees) * (std::numbers::pi / 180);
    // Rounding to float drops the last bits, in which maths libraries differ.
    steepest_ = Slope{static_cast<float>(std::sin(angle)), static_cast<float>(std::cos(angle))};
  }
}

bool TriangleFilter::IsGentle(const Corners& corners) const {
  const Vector<double> normal = Normal(corners);
  return normal.z * steepest_->sine >=
         std::sqrt(normal.x * normal.x + normal.y * normal.y) * steepest_->cosine;
}

LaneSet TriangleFilter::Keep(const Block& block, LaneSet lanes) const {
  LaneSet kept = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const bool seen = seen_groups_[GroupOf(*mesh_, block.id(lane))] &&
                      (!steepest_ || IsGentle(block.corners(lane)));
    kept |= LaneSet{seen} << lane;
  }
  return kept;
}

}  // namespace trihit
