#include "server/geometry/segment.h"

namespace trihit {

std::optional<double> HitFraction(const Corners& t, const Segment& segment, LineCrossing crossing) {
  const double fraction = PlaneFraction(Accurate(formula::PlaneOffset(t, segment.start)),
                                        Accurate(formula::PlaneOffset(t, segment.end)));
  if (std::isnan(fraction)) return std::nullopt;
  if (crossing != LineCrossing::kThrough &&
      !formula::PassesThrough(
          formula::SideSigns(t, formula::SideToward(segment.start, segment.end)))) {
    return std::nullopt;
  }
  return fraction;
}

SurfacePoint SegmentHitPoint(const Corners& t, const Segment& segment) {
  return {Moved(segment.start, Between(segment.start, segment.end),
                *HitFraction(t, segment, LineCrossing::kThrough)),
          formula::Weights(t, formula::SideToward(segment.start, segment.end))};
}

}  // namespace trihit
