#include "server/geometry/segment.h"

#include "server/geometry/formulas.h"

namespace trihit {

std::optional<double> HitShare(const Corners& t, const Segment& segment, Passage passage) {
  const double start = Accurate(formula::PlaneOffset(t, segment.start));
  const double end = Accurate(formula::PlaneOffset(t, segment.end));
  if (start * end > 0 || start == end) return std::nullopt;
  if (passage != Passage::kThrough && !formula::PassesThrough(formula::SideSigns(
                                          t, formula::SideToward(segment.start, segment.end)))) {
    return std::nullopt;
  }
  return std::abs(start / (start - end));
}

Contact SegmentContact(const Corners& t, const Segment& segment) {
  return {Moved(segment.start, Between(segment.start, segment.end),
                *HitShare(t, segment, Passage::kThrough)),
          formula::Weights(t, formula::SideToward(segment.start, segment.end))};
}

}  // namespace trihit
