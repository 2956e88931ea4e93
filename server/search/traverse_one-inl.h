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

// Calls visit(leaf), in no particular order, for each leaf under `node` for which the shape has a
// finite lower bound. The builders bound the depth of the recursion.
template <typename Source, typename Shape, typename Visit>
HWY_NOINLINE void TraverseOne(Search& search, const Source& source, const Shape& shape,
                              const Visit& visit, Cursor node) {
  LaneSet lanes = 0;
  source.TestChildren(shape, 0, node, [&](uint32_t lane, Floats bounds) HWY_ATTR {
    lanes |= ToLanes(bounds < Splat(kInfinity), lane);
  });
  for (--search.work_left; lanes != 0 && search.work_left >= 0; lanes &= lanes - 1) {
    const Cursor child = source.Child(node, std::countr_zero(lanes));
    if (child.is_leaf()) {
      --search.work_left;
      visit(source.LeafAt(child));
    } else {
      TraverseOne(search, source, shape, visit, child);
    }
  }
}

template <typename Source, typename Shape, typename Visit>
HWY_INLINE void TraverseOne(Search& search, const Source& source, const Shape& shape,
                            const Visit& visit) {
  TraverseOne(search, source, shape, visit, source.root());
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
