// Searches a BVH for one item, with the shapes and collectors of traverse_batch-inl.h and the same
// answers. It waits for each node, but has nothing to set up.

#if defined(TRIHIT_SERVER_SEARCH_SINGLE_SEARCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_SINGLE_SEARCH_INL_H_
#undef TRIHIT_SERVER_SEARCH_SINGLE_SEARCH_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_SINGLE_SEARCH_INL_H_
#endif

#include <array>
#include <utility>

#include "server/search/leaf_tests-inl.h"
#include "server/search/refiner-inl.h"
#include "server/search/traverse_one-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// Up to this many items are quicker one by one than as a batch.
template <typename Collector>
inline constexpr size_t kMaxItemsOneByOne = Collector::kStopsAtFirstHit ? 6 : 3;

template <typename Source, typename Shape, typename Collector>
HWY_INLINE void SearchForOne(Search& search, const Source& source, const Shape& shape,
                             Collector& collector, uint32_t item) {
  using Leaf = typename Source::Leaf;
  constexpr bool kStops = Collector::kStopsAtFirstHit;
  Refiner refiner(search, source, shape, collector);
  std::array<LeafCandidates<Leaf>, 8> candidates;
  size_t count = 0;
  const auto refine = [&]() HWY_ATTR {
    refiner.RefineFew({candidates.data(), std::exchange(count, 0)});
  };

  const auto limit = [&] {
    if constexpr (kStops) {
      if (collector.HasHit(item)) return -1.0F;
    }
    return shape.MaxLowerBound(collector.Bound(item));
  };
  const auto test_leaf = [&](const Leaf& leaf) HWY_ATTR {
    LeafCandidates<Leaf>& found = candidates[count];
    alignas(64) LaneFloats upper;
    LaneSet lanes = 0, maybe = 0, surely = 0;
    --search.work_left;
    source.TestLeaf(shape, item, leaf, [&](uint32_t lane, const KeyInterval& keys) HWY_ATTR {
      StoreLanes(keys.lower, &found.lower[lane]);
      StoreLanes(keys.upper, &upper[lane]);
      lanes |= ToLanes(hn::And(keys.possible, keys.lower <= Splat(collector.Bound(item))), lane);
      maybe |= ToLanes(keys.crossing.maybe, lane);
      surely |= ToLanes(keys.crossing.surely, lane);
    });
    lanes &= leaf.lanes();
    if (lanes == 0) return;
    found.leaf = leaf;
    found.item = item;
    found.lanes = source.VisibleLanes(leaf, lanes, search.work_left);
    found.maybe_through = maybe;
    found.surely_through = surely;
    collector.AddUpperBound(item, LeastOf(upper, found.lanes));
    if (++count == candidates.size() || RefinesAtOnce<Shape>(collector)) refine();
  };
  TraverseOne<kStops ? ChildOrder::kNearestThenByLane : ChildOrder::kNearestFirst>(
      search, source, shape, item, source.root(), limit, test_leaf);
  refine();
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_SINGLE_SEARCH_INL_H_
