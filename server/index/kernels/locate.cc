// Locate: the first triangle of a cell that holds the point.

#include <algorithm>
#include <bit>

#include "server/geometry/column.h"
#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"
#include "server/index/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/index/kernels/locate.cc"
#include <hwy/foreach_target.h>

#include "server/index/kernels/column_walk-inl.h"
#include "server/index/kernels/cover_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

template <Algorithm kAlgorithm>
class Locator {
 public:
  static constexpr uint32_t kRows = kAz;

  Locator(Search& search, const Vec3* points)
      : filter_(search.filter),
        points_(points),
        outcomes_(search.outcomes),
        swap_(Frame(search.mesh.up_axis).turned() ? 1 : 0) {}

  HWY_INLINE bool VisitCell(uint32_t item, const Block& block) {
    const LaneSet lanes = Holders(points_[item], block);
    // All ones, which is a miss, if there is no lane.
    const uint32_t none = 0U - static_cast<uint32_t>(lanes == 0);
    outcomes_[item] = Outcome::Hit(block.id(std::countr_zero(lanes | 1U << (kLanes - 1))) | none);
    return lanes != 0;
  }

  void VisitLeaf(uint32_t item, const Block& block) {
    for (LaneSet lanes = Holders(points_[item], block); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      if (block.id(lane) >= static_cast<uint32_t>(outcomes_[item].triangle())) return;
      // Only a classic test lets a wall through.
      if (HasAreaFromAbove(block.corners(lane))) outcomes_[item] = Outcome::Hit(block.id(lane));
    }
  }

 private:
  static_assert(Outcome::Hit(UINT32_MAX) == Outcome::Miss());

  // Lanes that hold p. For the exact test, only the first of them is sure to.
  HWY_INLINE LaneSet Holders(const Vec3& p, const Block& block) const {
    LaneSet maybe = 0;
    LaneSet surely = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      if constexpr (kAlgorithm == Algorithm::kExact) {
        const Verdict covers = Covers(LoadFlat(block, lane), Splat(p.x), Splat(p.y));
        maybe |= ToLanes(covers.maybe, lane);
        surely |= ToLanes(covers.surely, lane);
      } else {
        // The classic tests are not symmetric in x and y, so they get the caller's own.
        const FlatTriangles t = LoadFlat(block, lane, swap_);
        const Floats px = Splat(swap_ != 0 ? p.y : p.x);
        const Floats py = Splat(swap_ != 0 ? p.x : p.y);
        maybe |= ToLanes(
            hn::And(RectangleHolds(t, px, py), PassesClassicTest<kAlgorithm>(t, px, py)), lane);
      }
    }
    maybe &= block.lanes();
    if (filter_ != nullptr) maybe = filter_->Keep(block, maybe);
    if (kAlgorithm == Algorithm::kExact && (maybe & (0U - maybe) & ~surely) != 0) [[unlikely]] {
      return FromFirstHolder(p, block, maybe);
    }
    return maybe;
  }

  static HWY_NOINLINE LaneSet FromFirstHolder(const Vec3& p, Block block, LaneSet lanes) {
    while (lanes != 0 && !CoversFromAbove(block.corners(std::countr_zero(lanes)), p))
      lanes &= lanes - 1;
    return lanes;
  }

  const TriangleFilter* filter_;
  const Vec3* points_;
  Outcome* outcomes_;
  uint32_t swap_;
};

template <Algorithm kAlgorithm>
HWY_NOINLINE void LocateWith(Search& search, std::span<const Vec3> points) {
  std::fill_n(search.outcomes, points.size(), Outcome::Miss());
  Locator<kAlgorithm> locator(search, points.data());
  WalkColumns(search, points, locator);
}

void RunLocate(Search& search, std::span<const Vec3> points, Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::kBarycentric:
      return LocateWith<Algorithm::kBarycentric>(search, points);
    case Algorithm::kDotProduct:
      return LocateWith<Algorithm::kDotProduct>(search, points);
    case Algorithm::kParametric:
      return LocateWith<Algorithm::kParametric>(search, points);
    case Algorithm::kDefault:
    case Algorithm::kExact:
      return LocateWith<Algorithm::kExact>(search, points);
  }
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunLocate);

void SearchLocate(Search& search, std::span<const Vec3> points, Algorithm algorithm) {
  HWY_DYNAMIC_DISPATCH(RunLocate)(search, points, algorithm);
}

}  // namespace trihit
#endif
