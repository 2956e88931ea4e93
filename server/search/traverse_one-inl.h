// Searches the BVH along one vertical line, for what the grids lack.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#endif

#include "server/search/lanes-inl.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// Calls visit(block) for each leaf under `ref` that has one of `tags` and whose box meets the line
// through p between two heights. The builder bounds the depth.
template <typename Visit>
HWY_NOINLINE void ForEachLeafOnLine(Search& search, BvhRef ref, const Vec3& p, float bottom,
                                    float top, Tags tags, const Visit& visit) {
  if (--search.work_left < 0) return;
  if ((ref & kLeafBit) != 0) return visit(search.index.bvh.leaf(ref));
  const BvhNode& node = search.index.bvh.nodes[ref];
  const std::array low = {p.x, p.y, bottom};
  const std::array high = {p.x, p.y, top};
  LaneSet lanes = 0;
  TRIHIT_FOR_EACH_VECTOR(lane) {
    const Ints shared =
        hn::And(LoadLanes(&node.tags[lane]), hn::Set(IntTag(), static_cast<int32_t>(tags)));
    Mask meets = hn::Not(hn::RebindMask(FloatTag(), shared == hn::Zero(IntTag())));
    for (int axis = 0; axis < 3; ++axis) {
      meets = hn::And(meets, hn::And(LoadLanes(&node.sides[axis][lane]) <= Splat(high[axis]),
                                     LoadLanes(&node.sides[axis + 3][lane]) >= Splat(low[axis])));
    }
    lanes |= ToLanes(meets, lane);
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    ForEachLeafOnLine(search, node.children[std::countr_zero(lanes)], p, bottom, top, tags, visit);
  }
}

// The same, for a point in a crowded cell. The leaves come in any order, and with walls in them.
template <typename Visit>
HWY_INLINE void ForEachLeafInColumn(Search& search, const Vec3& p, const Visit& visit) {
  const Tags tags = search.filter != nullptr ? search.filter->tags() : ~Tags{0};
  ForEachLeafOnLine(search, Bvh::kRoot, p, -kInfinity, kInfinity, tags, visit);
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
