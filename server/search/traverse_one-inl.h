// Traverses the BVH depth first for a single shape, with no state that is sized for a batch.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#endif

#include "server/search/mesh_source-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A shape that finds the boxes which overlap a closed box. A vertical line is a box without width.
struct BoxShape {
  Box box;

  static BoxShape VerticalLine(const Vec3& p) {
    return {{Float4{p.x, p.y, -kInfinity, 0}, Float4{p.x, p.y, kInfinity, 0}}};
  }

  HWY_INLINE Floats LowerBound(uint32_t /*item*/, const auto& boxes) const {
    const auto overlaps = [&](int axis) HWY_ATTR {
      return hn::And(boxes.Side(axis) <= Splat(box.high[axis]),
                     boxes.Side(axis + 3) >= Splat(box.low[axis]));
    };
    return hn::IfThenZeroElse(hn::And(hn::And(overlaps(0), overlaps(1)), overlaps(2)),
                              Splat(kInfinity));
  }
};

// Calls visit(leaf), in no particular order, for each leaf under `node` for which the shape has a
// finite lower bound. The builder bounds the depth of the recursion.
template <typename Source, typename Shape, typename Visit>
HWY_NOINLINE void TraverseOne(Search& search, const Source& source, const Shape& shape,
                              const Visit& visit, BvhRef node = Bvh::kRoot) {
  LaneSet lanes = 0;
  TRIHIT_FOR_EACH_VECTOR(lane) {
    const Floats bounds = shape.LowerBound(0, source.ChildBoxes(node, lane));
    lanes |= ToLanes(source.HideChildren(bounds, node, lane) < Splat(kInfinity), lane);
  }
  for (--search.work_left; lanes != 0 && search.work_left >= 0; lanes &= lanes - 1) {
    const BvhRef child = source.Child(node, std::countr_zero(lanes));
    if ((child & kLeafBit) == 0) {
      TraverseOne(search, source, shape, visit, child);
    } else {
      --search.work_left;
      visit(source.LeafAt(child));
    }
  }
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
