// Finds the triangles on the vertical line through each point of a batch, in the edge grid.
//
// Each pass tests one block for each point, so that a block is prefetched well before it is read.
// The visitor applies the query's filter and feeds a collector. It has:
//
//   void Choose(pass)        Calls pass.ChooseEach. A cell's blocks come in order of index.
//   void Refine(candidates)  Decides on the chosen triangles, after their float test. In an
//                            overflow cell, every triangle on the line counts as chosen.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_
#endif

#include <span>

#include "server/search/grid_candidates-inl.h"
#include "server/search/grid_pass-inl.h"
#include "server/search/traverse_one-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

template <typename Visitor>
class GridTraversal {
 public:
  GridTraversal(Search& search, const MeshView& view, std::span<const Vec3> points,
                Visitor& visitor)
      : search_(search), view_(view), points_(points), visitor_(visitor) {}

  HWY_INLINE void Run() {
    const GridCells cells(view_.index.edge_grid.layout, view_.filter, points_);
    GridPass pass(view_, cells, points_.size());
    search_.work_left -= static_cast<int64_t>(points_.size() / 4);
    while (pass.count > 0 && search_.GoesOn()) {
      search_.work_left -= static_cast<int64_t>(pass.count);
      visitor_.Choose(pass);
      AddChosen(pass);
      FollowLinks(pass);
    }
    Flush();
  }

 private:
  HWY_INLINE void AddChosen(const GridPass& pass) {
    GridPass::Words list;
    for (const uint32_t slot : ListNonzero(pass.chosen.data(), pass.count, list.data())) {
      candidates_.Add(pass.items[slot], pass.block(slot), pass.chosen[slot]);
      if (candidates_.full()) [[unlikely]]
        Flush();
    }
  }

  HWY_INLINE void FollowLinks(GridPass& pass) {
    GridPass::Words list;
    size_t count = 0;
    for (const uint32_t slot :
         ListNonzero<EdgeBlock::kLinkBit>(pass.links.data(), pass.count, list.data())) {
      if (pass.links[slot] == EdgeBlock::kOverflow) [[unlikely]] {
        SearchOverflowCell(pass.items[slot]);
      } else {
        pass.items[count] = pass.items[slot];
        pass.blocks[count++] = pass.links[slot] - EdgeBlock::kLinkBit;
      }
    }
    pass.count = count;
  }

  HWY_NOINLINE void SearchOverflowCell(uint32_t item) {
    const Vec3& p = points_[item];
    TraverseOne(
        search_, MeshSource{view_}, BoxShape::VerticalLine(p), [&](const Block& leaf) HWY_ATTR {
          LaneSet lanes = 0;
          TRIHIT_FOR_EACH_VECTOR(lane) {
            lanes |= ToLanes(Contains(LoadFlat(leaf, lane), Splat(p.x), Splat(p.y)).maybe, lane);
          }
          for (lanes &= leaf.lanes(); lanes != 0; lanes &= lanes - 1)
            candidates_.Add(item, leaf.id(std::countr_zero(lanes)));
          if (candidates_.full()) Flush();
        });
  }

  HWY_NOINLINE void Flush() {
    if (candidates_.size() == 0) return;
    candidates_.Test(view_.mesh, points_.data());
    search_.work_left -=
        static_cast<int64_t>(candidates_.size() + 2 * candidates_.uncertain().size());
    visitor_.Refine(candidates_);
    candidates_.Clear();
  }

  Search& search_;
  const MeshView& view_;
  const std::span<const Vec3> points_;
  Visitor& visitor_;
  GridCandidates candidates_;
};

// The exact test, for a triangle of which a cell's test is unsure.
HWY_INLINE bool IsVisibleOnLine(Search& search, const MeshView& view, uint32_t id, const Corners& t,
                                const Vec3& p) {
  search.work_left -= 3;
  return ContainsFromAbove(t, p) && (view.filter == nullptr || view.filter->Sees(id, t));
}

// Up to this many points are quicker one by one, through TraverseCell, than as a batch.
inline constexpr size_t kMaxPointsOneByOne = 3;

// Calls visit(test) for the blocks of one point's cell, as GridPass::ChooseEach would, until that
// returns false. Returns false if the cell overflows, and then the point needs a GridTraversal.
template <typename Visit>
HWY_INLINE bool TraverseCell(Search& search, const MeshView& view, const Vec3& p,
                             const Visit& visit) {
  const EdgeGrid& grid = view.index.edge_grid;
  const std::optional<CellPosition> at = grid.layout.Find(p);
  if (!at) return true;
  for (const EdgeBlock* block = &grid.blocks[at->cell];;) {
    PrefetchFar(block);
    const uint32_t link = block->ids.back();
    if (link == EdgeBlock::kOverflow) return false;
    search.work_left -= 4;
    const EdgeTest test(*block, at->position);
    const bool goes_on =
        view.filter == nullptr ? visit(test) : visit(FilteredEdgeTest(test, *view.filter));
    if (!goes_on || link < EdgeBlock::kLinkBit) return true;
    block = &grid.blocks[link - EdgeBlock::kLinkBit];
  }
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_
