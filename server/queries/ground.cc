// Ground: the highest triangle on the vertical line, within a window.

#include <algorithm>
#include <bit>

#include "server/geometry/vertical_line.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/ground.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// A height and a triangle as one number. The greatest is the highest, and among equals the first.
using Rank = uint64_t;
constexpr Rank kNoGround = 0;

// Reverses the order of the negative floats, so that all sort as signed integers. Its own inverse.
HWY_INLINE int32_t Straighten(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }

HWY_INLINE Rank RankOf(float height, uint32_t id) {
  const auto order = static_cast<uint32_t>(Straighten(std::bit_cast<int32_t>(height)) ^ INT32_MIN);
  return Rank{order} << 32 | ~id;
}

HWY_INLINE float HeightOf(Rank rank) {
  return std::bit_cast<float>(Straighten(static_cast<int32_t>(rank >> 32) ^ INT32_MIN));
}

class GroundFinder {
 public:
  GroundFinder(Search& search, std::span<const Vec3> points, float step_up, float max_drop)
      : search_(search), count_(points.size()), step_up_(step_up), max_drop_(max_drop) {
    const HeightLevels levels = search.index.edge_grid.levels;
    for (size_t item = 0; item < points.size(); ++item) {
      tops_[item] = levels.Of(points[item].z + step_up);
      bottoms_[item] = levels.Of(points[item].z - max_drop);
    }
    std::fill_n(best_.begin(), count_, kNoGround);
  }

  HWY_NOINLINE void Choose(Lap& lap) {
    lap.ChooseEach([&](size_t turn, const EdgeTest& test)
                       HWY_ATTR { return ChooseLanes(lap.items[turn], test); });
  }

  // A height lies between those of the corners. So a triangle that surely covers the point, and is
  // all below the top, hides those that are all below it.
  HWY_INLINE LaneSet ChooseLanes(uint32_t item, const EdgeTest& test) {
    const Shorts top = SplatShort(tops_[item]);
    Shorts bottom = SplatShort(bottoms_[item]);
    LaneSet lanes = 0;
    TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
      const auto covers = test.Covers(lane);
      const Shorts lows = test.Lows(lane);
      const Shorts highs = test.Highs(lane);
      if (filter_ == nullptr) {
        const Shorts hiding = hn::IfThenElseZero(hn::And(covers.surely, highs < top), lows);
        bottom = hn::Max(bottom, hn::MaxOfLanes(ShortTag(), hiding));
      }
      lanes |= ToLanes(hn::AndNot(hn::Or(lows > top, highs < bottom), covers.maybe), lane);
    }
    bottoms_[item] = hn::GetLane(bottom);
    return lanes;
  }

  HWY_INLINE void Take(const Candidates& candidates) {
    std::array<float, Candidates::kRoom> heights;
    std::array<Rank, Candidates::kRoom> ranks;
    // Both loops vectorize.
    const size_t whole_vectors = (candidates.size() + kLanes - 1) / kLanes * kLanes;
    for (size_t i = 0; i < whole_vectors; ++i) {
      heights[i] = QuickHeightAt(candidates.corners(i), candidates.point(i));
    }
    for (size_t i = 0; i < whole_vectors; ++i) {
      ranks[i] = RankWithin(heights[i], candidates.id(i), candidates.point(i).z);
    }
    const auto rank_of = [&](uint32_t i) {
      if (!std::isnan(heights[i])) [[likely]]
        return ranks[i];
      const Vec3 p = candidates.point(i);
      return RankWithin(HeightAt(candidates.corners(i), p), candidates.id(i), p.z);
    };
    const auto is_seen = [&](uint32_t i) {
      return filter_ == nullptr || filter_->Sees(candidates.id(i), candidates.corners(i));
    };
    for (const uint32_t i : candidates.sure()) {
      const Rank rank = rank_of(i);
      Rank& best = best_[candidates.item(i)];
      if (filter_ == nullptr || (rank > best && is_seen(i))) best = std::max(best, rank);
    }
    // Where a triangle does not cover the point, its rank means nothing and does no harm.
    for (const uint32_t i : candidates.doubtful()) {
      const Rank rank = rank_of(i);
      Rank& best = best_[candidates.item(i)];
      if (rank > best && ContainsFromAbove(candidates.corners(i), candidates.point(i)) &&
          is_seen(i))
        best = rank;
    }
  }

  HWY_INLINE void Report() const {
    static_assert(Outcome::Hit(~static_cast<uint32_t>(kNoGround)) == Outcome::Miss());
    Outcome* const outcomes = search_.outcomes;
    float* const values = search_.values;
    for (size_t item = 0; item < count_; ++item) {
      outcomes[item] = Outcome::Hit(~static_cast<uint32_t>(best_[item]));
      values[item] = best_[item] == kNoGround ? kNoValue : HeightOf(best_[item]);
    }
  }

 private:
  // kNoGround outside the window of a point at height `z`.
  HWY_INLINE Rank RankWithin(float height, uint32_t id, float z) const {
    const float top = z + step_up_;
    const float bottom = z - max_drop_;
    const Rank rank = RankOf(height, id);
    const Rank below_top = height <= top ? rank : kNoGround;
    return height >= bottom ? below_top : kNoGround;
  }

  Search& search_;
  const TriangleFilter* const filter_ = search_.filter;
  const size_t count_;
  const float step_up_;
  const float max_drop_;
  // The HeightLevels between which each item's ground lies. The bottom rises during the search.
  std::array<int16_t, kBatchItems> tops_;
  std::array<int16_t, kBatchItems> bottoms_;
  std::array<Rank, kBatchItems> best_;
};

void RunGround(Search& search, std::span<const Vec3> points, float step_up, float max_drop) {
  GroundFinder finder(search, points, step_up, max_drop);
  ColumnWalk(search, points, finder).Run();
  finder.Report();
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
