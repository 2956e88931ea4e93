// The exact Locate, in the edge grid.

#include "server/queries/locate/locate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/locate/exact.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

struct ContainingLanes {
  LaneSet maybe = 0;
  LaneSet surely = 0;
};

HWY_INLINE ContainingLanes TestLanes(const auto& test) {
  ContainingLanes lanes;
  TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
    const auto contains = test.Contains(lane);
    lanes.maybe |= ToLanes(contains.maybe, lane);
    lanes.surely |= ToLanes(contains.surely, lane);
  }
  return lanes;
}

template <typename Collector>
struct LocateVisitor {
  const TriangleFilter* filter;
  Collector& hits;

  // The first triangle that surely contains the point is a hit and ends the search. Only the
  // uncertain ones before it become candidates.
  HWY_NOINLINE void Choose(GridPass& pass) const {
    GridPass::Words sure_lanes;
    pass.ChooseEach([&](size_t slot, const auto& test) HWY_ATTR {
      const auto [maybe, surely] = TestLanes(test);
      sure_lanes[slot] = surely;
      return maybe;
    });
    if (!hits.KeepsOneHit()) return;
    for (size_t slot = 0; slot < pass.count; ++slot) {
      const LaneSet surely = sure_lanes[slot];
      const uint32_t none = 0U - static_cast<uint32_t>(surely == 0);
      hits.Add(pass.items[slot],
               pass.block(slot).ids[std::countr_zero(surely) % kEdgeLanes] | none);
    }
    for (size_t slot = 0; slot < pass.count; ++slot) {
      const LaneSet surely = sure_lanes[slot];
      pass.chosen[slot] &= (surely - 1) & ~surely;
      pass.links[slot] = surely == 0 ? pass.links[slot] : 0;
    }
  }

  HWY_INLINE void Refine(const GridCandidates& candidates) const {
    CollectContaining(
        candidates, filter, [&](uint32_t i) { return candidates.id(i); }, hits);
  }
};

template <typename Collector>
HWY_NOINLINE void SearchGrid(Search& search, const MeshView& view, std::span<const Vec3> points,
                             Collector& hits) {
  LocateVisitor<Collector> visitor{view.filter, hits};
  GridTraversal(search, view, points, visitor).Run();
}

// Returns false if the point needs SearchGrid.
HWY_INLINE bool SearchCell(Search& search, const MeshView& view, const Vec3& p, uint32_t item,
                           LocateCollector& hits) {
  return TraverseCell(search, view, p, [&](const auto& test) HWY_ATTR {
    const auto [maybe, surely] = TestLanes(test);
    for (LaneSet rest = maybe; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const uint32_t id = test.block().ids[lane];
      if ((surely >> lane & 1) == 0 &&
          !IsVisibleOnLine(search, view, id, CornersOf(view.mesh, id), p))
        continue;
      hits.Add(item, id);
      return false;
    }
    return true;
  });
}

void SearchExactly(Search& search, const MeshView& view, std::span<const Vec3> points,
                   LocateCollector& hits) {
  bool done = points.size() <= kMaxPointsOneByOne;
  for (uint32_t item = 0; done && item < points.size(); ++item)
    done = SearchCell(search, view, points[item], item, hits);
  if (!done) SearchGrid(search, view, points, hits);
}

void SearchRestExactly(Search& search, std::span<const Vec3> points, ClosestCollector& hits) {
  for (const MeshView& view : search.meshes.first(hits.KeepsOneHit() ? 0 : search.meshes.size())) {
    ExpandingCollector<uint32_t, ExpandLocateHit> of_mesh{hits, view.instance};
    SearchGrid(search, view, points, of_mesh);
  }
  ForEachUnderTree(search, points, [&](uint32_t item, const Vec3& p) HWY_ATTR {
    ForEachOnLine(search, SceneSource(search), BoxShape::VerticalLine(p),
                  [&](HitId id, const Corners& t) {
                    if (hits.Accepts(item, LocateHit(id)) && ContainsFromAbove(t, p))
                      hits.Add(item, LocateHit(id));
                  });
  });
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchExactly);
HWY_EXPORT(SearchRestExactly);

void LocateExactly(Search& search, const MeshView& view, std::span<const Vec3> points,
                   LocateCollector& hits) {
  HWY_DYNAMIC_DISPATCH(SearchExactly)(search, view, points, hits);
}

void LocateRestExactly(Search& search, std::span<const Vec3> points, ClosestCollector& hits) {
  HWY_DYNAMIC_DISPATCH(SearchRestExactly)(search, points, hits);
}

}  // namespace trihit
#endif
