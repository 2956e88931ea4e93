// Locate by a classic test, in the rectangle grid or, if the mesh has none, in the BVH.

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"
#include "server/queries/locate/locate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/locate/classic.cc"
#include <hwy/foreach_target.h>

#include "server/queries/locate/classic_tests-inl.h"
#include "server/search/grid_cells-inl.h"
#include "server/search/traverse_one-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// Calls add(id) for each triangle of a BVH that passes the test.
template <Algorithm kAlgorithm, typename Source, typename Add>
HWY_INLINE void ForEachPassing(Search& search, const Source& source, const Vec3& p,
                               const Add& add) {
  const auto passes = [&](const FlatTriangles& t) HWY_ATTR {
    // The classic tests are not symmetric in x and y, so they get the caller's own axes.
    return Frame(search.up_axis).swaps_axes()
               ? PassesInRectangle<kAlgorithm>({t.ay, t.ax, t.by, t.bx, t.cy, t.cx}, Splat(p.y),
                                               Splat(p.x))
               : PassesInRectangle<kAlgorithm>(t, Splat(p.x), Splat(p.y));
  };
  ForEachOnLine(search, source, BoxShape::VerticalLine(p), passes, [&](HitId id, const Corners& t) {
    // A BVH has walls too, and a classic test can accept one.
    if (Facing(t) != 0) add(id);
  });
}

template <Algorithm kAlgorithm>
class ClassicLocator {
 public:
  ClassicLocator(Search& search, const MeshView& view, std::span<const Vec3> points,
                 LocateCollector& hits)
      : search_(search),
        view_(view),
        points_(points),
        hits_(hits),
        swap_(Frame(search.up_axis).swaps_axes() ? 1 : 0) {}

  // Each pass tests one block for each point, so that a block is prefetched well before it is read.
  // A cell's triangles are in order of index, so the first hit ends the search.
  HWY_NOINLINE void Run() {
    static_assert(LocateCollector::KeepsOneHit());
    const RectangleGrid* const grid = view_.index.rectangle_grid.load(std::memory_order_acquire);
    if (grid == nullptr) {
      for (uint32_t item = 0; item < points_.size(); ++item) SearchBvh(item);
      return;
    }
    LocateCollector& hits = hits_;
    size_t count = FillSlots(*grid);
    search_.work_left -= static_cast<int64_t>(points_.size() / 2);
    const BlockPrefetcher<kFlatRows> prefetch(grid->bytes());
    const auto ahead = static_cast<ptrdiff_t>(prefetch.look_ahead());
    for (size_t i = 0; i < std::min<size_t>(count, ahead); ++i) prefetch(slots_[i].block());
    for (bool first_pass = true; count > 0; first_pass = false) {
      search_.work_left -= static_cast<int64_t>(count);
      Slot* unfinished = slots_.data();
      for (const Slot *next = slots_.data(), *end = next + count; next != end; ++next) {
        if (first_pass && end - next > ahead) prefetch(next[ahead].block());
        const Slot slot = *next;
        const LaneSet lanes = PassingLanes(points_[slot.item], slot.block());
        const uint32_t none = 0U - static_cast<uint32_t>(lanes == 0);
        const uint32_t id = slot.block().id(std::countr_zero(lanes | 1U << (kLanes - 1)));
        hits.Add(slot.item, RectangleGrid::TriangleOf(id) | none);
        // This branch is seldom taken, and replaces two that could not be predicted.
        if ((slot.triangles_left & none) > kLanes) {
          *unfinished = {slot.rows + kLanes * kFlatRows, slot.triangles_left - kLanes, slot.item};
          prefetch(unfinished++->block());
        }
      }
      count = unfinished - slots_.data();
    }
  }

 private:
  // The part of its cell that a point has yet to test.
  struct Slot {
    const float* rows;
    uint32_t triangles_left;
    uint32_t item;

    Block block() const { return {rows, std::min(triangles_left, kLanes)}; }
  };

  // Returns the number of slots. A point in an overflow cell is answered at once instead.
  HWY_INLINE size_t FillSlots(const RectangleGrid& grid) {
    const uint32_t* const starts = grid.starts.data();
    const float* const blocks = grid.blocks.data();
    const GridCells cells(grid.layout, view_.filter, points_);
    size_t count = 0;
    for (uint32_t item = 0; item < points_.size(); ++item) {
      const uint32_t* const start = starts + cells.cell(item);
      if (start[0] >= kOverflowBit) [[unlikely]] {
        SearchBvh(item);
        continue;
      }
      const uint32_t triangles = (start[1] & ~kOverflowBit) - start[0];
      slots_[count] = {blocks + size_t{start[0]} * kFlatRows, triangles, item};
      count += triangles != 0;
    }
    return count;
  }

  HWY_NOINLINE void SearchBvh(uint32_t item) {
    ForEachPassing<kAlgorithm>(search_, MeshSource{view_}, points_[item],
                               [&](HitId id) { hits_.Add(item, TriangleOf(id)); });
  }

  HWY_INLINE LaneSet PassingLanes(const Vec3& p, const Block& block) const {
    LaneSet lanes = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const FlatTriangles t = LoadFlat(block, lane, swap_);
      const Floats px = Splat(swap_ != 0 ? p.y : p.x);
      const Floats py = Splat(swap_ != 0 ? p.x : p.y);
      lanes |= ToLanes(PassesInRectangle<kAlgorithm>(t, px, py), lane);
    }
    lanes &= block.lanes();
    return view_.filter != nullptr ? FromFirstVisible(block, lanes) : lanes;
  }

  // Drops lanes until the first is visible. A slope near the limit needs the mesh's own corners.
  HWY_INLINE LaneSet FromFirstVisible(Block block, LaneSet lanes) const {
    const SlopeLimit& slope = view_.filter->slope();
    for (; lanes != 0; lanes &= lanes - 1) {
      const uint32_t id = block.id(std::countr_zero(lanes));
      const uint32_t triangle = RectangleGrid::TriangleOf(id);
      const int level = RectangleGrid::LeastSlopeLevelOf(id);
      if (level <= slope.last_unsure_level() && view_.filter->SeesGroupOf(triangle) &&
          (level + RectangleGrid::kSlopeStep <= slope.first_unsure_level() ||
           slope.Allows(CornersOf(view_.mesh, triangle))))
        break;
    }
    return lanes;
  }

  Search& search_;
  const MeshView view_;
  const std::span<const Vec3> points_;
  LocateCollector& hits_;
  const uint32_t swap_;
  std::array<Slot, kBatchItems> slots_;
};

// Calls `visit` with the algorithm as a constant.
void WithAlgorithm(Algorithm algorithm, const auto& visit) {
  if (algorithm == Algorithm::kBarycentric) {
    visit(std::integral_constant<Algorithm, Algorithm::kBarycentric>());
  } else if (algorithm == Algorithm::kDotProduct) {
    visit(std::integral_constant<Algorithm, Algorithm::kDotProduct>());
  } else {
    visit(std::integral_constant<Algorithm, Algorithm::kParametric>());
  }
}

void SearchClassically(Search& search, const MeshView& view, std::span<const Vec3> points,
                       Algorithm algorithm, LocateCollector& hits) {
  WithAlgorithm(algorithm, [&](auto test) HWY_ATTR {
    ClassicLocator<test.value>(search, view, points, hits).Run();
  });
}

// The rectangle grid's search stops at the first hit, so several hits come from the BVH.
void SearchRestClassically(Search& search, std::span<const Vec3> points, Algorithm algorithm,
                           ClosestCollector& hits) {
  WithAlgorithm(algorithm, [&](auto test) HWY_ATTR {
    for (uint32_t item = 0; item < points.size(); ++item) {
      const auto add = [&](HitId id) { hits.Add(item, LocateHit(id)); };
      for (const MeshView& view :
           search.meshes.first(hits.KeepsOneHit() ? 0 : search.meshes.size()))
        ForEachPassing<test.value>(search, MeshSource(view), points[item], add);
      if (search.has_tree())
        ForEachPassing<test.value>(search, SceneSource(search), points[item], add);
    }
  });
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchClassically);
HWY_EXPORT(SearchRestClassically);

void LocateClassically(Search& search, const MeshView& view, std::span<const Vec3> points,
                       Algorithm algorithm, LocateCollector& hits) {
  HWY_DYNAMIC_DISPATCH(SearchClassically)(search, view, points, algorithm, hits);
}

void LocateRestClassically(Search& search, std::span<const Vec3> points, Algorithm algorithm,
                           ClosestCollector& hits) {
  HWY_DYNAMIC_DISPATCH(SearchRestClassically)(search, points, algorithm, hits);
}

}  // namespace trihit
#endif
