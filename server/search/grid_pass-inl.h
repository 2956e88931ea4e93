// One pass of the grid traversal, which tests one edge block for each point that is still under
// way. Each such pair has a slot.

#if defined(TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#undef TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#endif

#include <array>
#include <numeric>

#include "server/search/edge_tests-inl.h"
#include "server/search/grid_cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct GridPass {
  // This many slots cover a wait for main memory.
  static constexpr size_t kLookAhead = 64;
  using Words = std::array<uint32_t, kBatchItems + kLanes>;

  const EdgeBlock* const grid;
  const GridCells& cells;
  const TriangleFilter* const filter;
  size_t count;
  // These four have an entry for each slot.
  Words items;
  Words blocks;
  // The lanes whose triangles become candidates.
  Words chosen;
  // The block's last id, which may link to another block. A visitor that wants no more clears it.
  Words links;

  GridPass(const MeshView& view, const GridCells& grid_cells, size_t item_count)
      : grid(view.index.edge_grid.blocks.data()),
        cells(grid_cells),
        filter(view.filter),
        count(item_count) {
    std::iota(items.begin(), items.begin() + count, 0);
    const uint32_t outside_cell = view.index.edge_grid.layout.outside_cell();
    uint32_t outside = 0;
    for (size_t item = 0; item < count; ++item) {
      blocks[item] = cells.cell(item);
      outside += cells.cell(item) == outside_cell ? 1 : 0;
    }
    // Testing a few points against the empty cell is quicker than dropping them.
    if (outside <= count / 4) return;
    size_t kept = 0;
    for (uint32_t item = 0; item < item_count; ++item) {
      items[kept] = item;
      blocks[kept] = cells.cell(item);
      kept += cells.cell(item) != outside_cell ? 1 : 0;
    }
    count = kept;
  }

  const EdgeBlock& block(size_t slot) const { return grid[blocks[slot]]; }

  // Sets each slot's `chosen` to choose(slot, test), for an EdgeTest or a FilteredEdgeTest.
  template <typename Choose>
  HWY_INLINE void ChooseEach(const Choose& choose) {
    if (filter == nullptr) return TestEach(choose);
    TestEach([&](size_t slot, const EdgeTest& test)
                 HWY_ATTR { return choose(slot, FilteredEdgeTest(test, *filter)); });
  }

 private:
  template <typename Choose>
  HWY_INLINE void TestEach(const Choose& choose) {
    const size_t slots = count;
    for (size_t slot = 0; slot < std::min(slots, kLookAhead); ++slot) Prefetch(slot);
    for (size_t slot = 0; slot < slots; ++slot) {
      if (slot + kLookAhead < slots) Prefetch(slot + kLookAhead);
      const EdgeBlock& edges = block(slot);
      links[slot] = edges.ids.back();
      chosen[slot] = choose(slot, EdgeTest(edges, cells.position(items[slot])));
    }
  }

  HWY_INLINE void Prefetch(size_t slot) const {
    PrefetchFar(&block(slot));
    PrefetchFar(&block(slot).ids);
  }
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
