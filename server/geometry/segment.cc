#include "server/geometry/segment.h"

namespace trihit {

std::optional<double> HitShare(const Corners& t, const Segment& segment, Passage passage) {
  const double share = PlaneShare(Accurate(formula::PlaneOffset(t, segment.start)),
                                  Accurate(formula::PlaneOffset(t, segment.end)));
  if (std::isnan(share)) return std::nullopt;
  if (passage != Passage::kThrough && !formula::PassesThrough(formula::SideSigns(
                                          t, formula::SideToward(segment.start, segment.end)))) {
    return std::nullopt;
  }
  return share;
}

Contact SegmentContact(const Corners& t, const Segment& segment) {
  return {Moved(segment.start, Between(segment.start, segment.end),
                *HitShare(t, segment, Passage::kThrough)),
          formula::Weights(t, formula::SideToward(segment.start, segment.end))};
}

}  // namespace trihit
