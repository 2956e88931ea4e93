// Ground: the highest triangle on the vertical line, within a window.

#include <algorithm>
#include <cfloat>

#include "server/geometry/column.h"
#include "server/index/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/index/kernels/ground.cc"
#include <hwy/foreach_target.h>

#include "server/index/kernels/column_walk-inl.h"
#include "server/index/kernels/shortlist-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// The key is the height, negated. A settled height lies between those of the corners, so they
// bracket it with no slack.
struct GroundKind {
  const Vec3* points;
  float step_up;
  float max_drop;

  float top(uint32_t item) const { return points[item].z + step_up; }
  float first_bound(uint32_t item) const { return std::min(max_drop - points[item].z, FLT_MAX); }

  HWY_INLINE Bracket Test(uint32_t item, const Block& block, uint32_t lane) const {
    const Verdict covers =
        Covers(LoadFlat(block, lane), Splat(points[item].x), Splat(points[item].y));
    const auto [a, b, c] = LoadPoints(block, lane, kAz, kBz, kCz);
    const Floats lowest = Min3(a, b, c);
    const Floats highest = Max3(a, b, c);
    const Floats limit = Splat(top(item));
    return {
        hn::And(covers.maybe, lowest <= limit), hn::Neg(hn::Min(highest, limit)),
        hn::IfThenElse(hn::And(covers.surely, highest <= limit), hn::Neg(lowest), Splat(kInfinity)),
        covers};
  }

  HWY_INLINE std::optional<Settled> Settle(uint32_t item, const Corners& t, Passage passage) const {
    if (passage != Passage::kThrough && !CoversFromAbove(Corners(t), points[item]))
      return std::nullopt;
    const float height = HeightAt(t, points[item]);
    if (height > top(item) || -height > first_bound(item)) return std::nullopt;
    return Settled{-height, height};
  }
};

struct GroundVisitor {
  static constexpr uint32_t kRows = kGridRows;
  Shortlist<GroundKind>& shortlist;

  HWY_INLINE bool VisitCell(uint32_t item, const Block& block) {
    shortlist.Offer(item, block);
    return false;
  }
  void VisitLeaf(uint32_t item, const Block& block) { shortlist.Offer(item, block); }
};

void RunGround(Search& search, std::span<const Vec3> points, float step_up, float max_drop) {
  const GroundKind kind{points.data(), step_up, max_drop};
  Shortlist<GroundKind> shortlist(search, kind, points.size());
  GroundVisitor visitor{shortlist};
  WalkColumns(search, points, visitor);
  shortlist.Settle();
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunGround);

void SearchGround(Search& search, std::span<const Vec3> points, float step_up, float max_drop) {
  HWY_DYNAMIC_DISPATCH(RunGround)(search, points, step_up, max_drop);
}

}  // namespace trihit
#endif
