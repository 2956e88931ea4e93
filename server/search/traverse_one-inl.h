// Traverses a BVH depth first for a single shape, with no state that is sized for a batch.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
#endif

#include "server/search/flat_tests-inl.h"
#include "server/search/scene_source-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A shape that finds the boxes which overlap a closed box. A vertical line is a box without width.
struct BoxShape {
  Box box;

  static BoxShape VerticalLine(const Vec3& p, float bottom = -kInfinity, float top = kInfinity) {
    return {{Float4{p.x, p.y, bottom, 0}, Float4{p.x, p.y, top, 0}}};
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

// The order in which a node's children are visited.
enum class ChildOrder {
  kByLane,
  kNearestFirst,
  // This is the order of a batch that goes depth first.
  kNearestThenByLane,
};

// Calls visit(leaf) for each leaf under `node` for which the item's lower bound is at most limit(),
// which may fall meanwhile. The builders bound the depth of the recursion.
template <ChildOrder kOrder, typename Source, typename Shape, typename Limit, typename Visit>
HWY_NOINLINE void TraverseOne(Search& search, const Source& source, const Shape& shape,
                              uint32_t item, Cursor node, const Limit& limit, const Visit& visit) {
  alignas(64) LaneFloats lower_bounds;
  LaneSet lanes = 0;
  for (bool is_new = true; search.GoesOn();) {
    if (is_new) {
      --search.work_left;
      source.TestChildren(shape, item, node, [&](uint32_t lane, Floats bounds) HWY_ATTR {
        if constexpr (kOrder != ChildOrder::kByLane) StoreLanes(bounds, &lower_bounds[lane]);
        lanes |= ToLanes(bounds <= Splat(limit()), lane);
      });
    } else if constexpr (kOrder != ChildOrder::kByLane) {
      lanes &= LanesAtMost(lower_bounds, limit());
    }
    if (lanes == 0) return;
    uint32_t lane = std::countr_zero(lanes);
    if (kOrder != ChildOrder::kByLane && (lanes & (lanes - 1)) != 0) {
      if (is_new) {
        lane = NearestLane(lower_bounds);
      } else if (kOrder == ChildOrder::kNearestFirst) {
        lane = NearestLane(lower_bounds, lanes);
      }
    }
    lanes &= ~(1U << lane);
    const Cursor child = source.Child(node, lane);
    // The last child needs no call of its own.
    is_new = lanes == 0 && !child.is_leaf();
    if (is_new) {
      node = child;
    } else if (child.is_leaf()) {
      --search.work_left;
      visit(source.LeafAt(child));
    } else {
      TraverseOne<kOrder>(search, source, shape, item, child, limit, visit);
    }
  }
}

// Calls visit(leaf) for each leaf for which the shape has a finite lower bound.
template <typename Source, typename Shape, typename Visit>
HWY_INLINE void TraverseOne(Search& search, const Source& source, const Shape& shape,
                            const Visit& visit) {
  TraverseOne<ChildOrder::kByLane>(
      search, source, shape, 0, source.root(), [] { return FLT_MAX; }, visit);
}

// Calls visit(item, point) for each point whose vertical line may meet an instance of a scene's
// tree.
template <typename Visit>
HWY_INLINE void ForEachUnderTree(const Search& search, std::span<const Vec3> points,
                                 const Visit& visit) {
  if (!search.has_tree()) return;
  const Footprints& footprints = search.scene->footprints;
  std::array<uint32_t, kBatchItems> items;
  size_t count = 0;
  for (uint32_t item = 0; item < points.size(); ++item) {
    items[count] = item;
    count += footprints.MayCover(points[item]) ? 1 : 0;
  }
  for (const uint32_t item : std::span(items.data(), count)) visit(item, points[item]);
}

// Calls visit(id, corners) for each visible triangle of the source that may meet a vertical line,
// and for which test(FlatTriangles) is true.
template <typename Source, typename Test, typename Visit>
HWY_INLINE void ForEachOnLine(Search& search, const Source& source, const BoxShape& line,
                              const Test& test, const Visit& visit) {
  TraverseOne(search, source, line, [&](const typename Source::Leaf& leaf) HWY_ATTR {
    LaneSet lanes = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const Triangles t = source.Load(leaf, lane);
      lanes |= ToLanes(test(FlatTriangles{t.a.x, t.a.y, t.b.x, t.b.y, t.c.x, t.c.y}), lane);
    }
    lanes = source.VisibleLanes(leaf, lanes & leaf.lanes(), search.work_left);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      --search.work_left;
      visit(source.Id(leaf, lane), source.CornersAt(leaf, lane));
    }
  });
}

// The same for the triangles that may contain the line's point, seen from above. Walls are among
// them.
template <typename Source, typename Visit>
HWY_INLINE void ForEachOnLine(Search& search, const Source& source, const BoxShape& line,
                              const Visit& visit) {
  const auto may_contain = [&](const FlatTriangles& t) HWY_ATTR {
    return Contains(t, Splat(line.box.low[0]), Splat(line.box.low[1])).maybe;
  };
  ForEachOnLine(search, source, line, may_contain, visit);
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_ONE_INL_H_
