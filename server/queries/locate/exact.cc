// Locate: the first triangle that holds the point.

#include <algorithm>
#include <bit>

#include "server/geometry/vertical_line.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/locate/exact.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// After every triangle.
constexpr uint32_t kNone = UINT32_MAX;
static_assert(Outcome::Hit(kNone) == Outcome::Miss());

class Locator {
 public:
  Locator(const TriangleFilter* filter, size_t item_count) : filter_(filter) {
    std::fill_n(sure_.begin(), item_count, kNone);
    std::fill_n(confirmed_.begin(), item_count, kNone);
  }

  // Stops at the first triangle that is sure, and chooses the doubtful ones before it.
  HWY_NOINLINE void Choose(Lap& lap) {
    Lap::Words sure_lanes;
    lap.ChooseEach([&](size_t turn, const EdgeTest& test) HWY_ATTR {
      LaneSet maybe = 0;
      LaneSet surely = 0;
      TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
        const auto covers = test.Covers(lane);
        maybe |= ToLanes(covers.maybe, lane);
        surely |= ToLanes(covers.surely, lane);
      }
      sure_lanes[turn] = surely;
      return maybe;
    });
    if (filter_ != nullptr) return;
    for (size_t turn = 0; turn < lap.count; ++turn) {
      const LaneSet surely = sure_lanes[turn];
      const uint32_t none = 0U - static_cast<uint32_t>(surely == 0);
      sure_[lap.items[turn]] = lap.block(turn).ids[std::countr_zero(surely) % kEdgeLanes] | none;
    }
    for (size_t turn = 0; turn < lap.count; ++turn) {
      const LaneSet surely = sure_lanes[turn];
      lap.chosen[turn] &= (surely - 1) & ~surely;
      lap.links[turn] = surely == 0 ? lap.links[turn] : 0;
    }
  }

  void Take(const Candidates& candidates) {
    for (const uint32_t i : candidates.sure()) {
      uint32_t& first = confirmed_[candidates.item(i)];
      if (filter_ == nullptr || MayLead(candidates, i)) first = std::min(first, candidates.id(i));
    }
    for (const uint32_t i : candidates.doubtful()) {
      if (MayLead(candidates, i) && ContainsFromAbove(candidates.corners(i), candidates.point(i)))
        confirmed_[candidates.item(i)] = candidates.id(i);
    }
  }

  Outcome outcome(size_t item) const {
    return Outcome::Hit(std::min(sure_[item], confirmed_[item]));
  }

 private:
  bool MayLead(const Candidates& candidates, uint32_t i) const {
    const uint32_t id = candidates.id(i);
    return id < confirmed_[candidates.item(i)] &&
           (filter_ == nullptr || filter_->Sees(id, candidates.corners(i)));
  }

  const TriangleFilter* filter_;
  // Each item's first triangle by the blocks alone, and among the candidates.
  std::array<uint32_t, kBatchItems> sure_;
  std::array<uint32_t, kBatchItems> confirmed_;
};

void RunLocate(Search& search, std::span<const Vec3> points) {
  Locator locator(search.filter, points.size());
  ColumnWalk(search, points, locator).Run();
  Outcome* const outcomes = search.outcomes;
  for (size_t item = 0; item < points.size(); ++item) outcomes[item] = locator.outcome(item);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunLocate);

void SearchLocate(Search& search, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(RunLocate)(search, points);
}

}  // namespace trihit
#endif
