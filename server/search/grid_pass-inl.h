// One block for each point of a batch that is still under way. Each pair is a turn.

#if defined(TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#undef TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
#endif

#include <numeric>

#include "server/search/edge_tests-inl.h"
#include "server/search/grid_cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct Lap {
  // Turns. Enough to cover a wait for main memory.
  static constexpr size_t kLookAhead = 64;
  using Words = std::array<uint32_t, kBatchItems + kLanes>;

  const EdgeBlock* const grid;
  const GridPlaces& places;
  size_t count;
  // For each turn.
  Words items;
  Words blocks;
  // The lanes whose triangles are wanted.
  Words chosen;
  // The block's last id, which may be a link. A visitor that wants no more clears it.
  Words links;

  Lap(const EdgeGrid& edge_grid, const GridPlaces& grid_places, size_t item_count)
      : grid(edge_grid.blocks.data()), places(grid_places), count(item_count) {
    std::iota(items.begin(), items.begin() + count, 0);
    const uint32_t outside_cell = edge_grid.layout.outside_cell();
    uint32_t beyond = 0;
    for (size_t item = 0; item < count; ++item) {
      blocks[item] = places.cell(item);
      beyond += places.cell(item) == outside_cell ? 1 : 0;
    }
    // A few points beyond the grid are quicker kept than dropped.
    if (beyond <= count / 4) return;
    size_t kept = 0;
    for (uint32_t item = 0; item < item_count; ++item) {
      items[kept] = item;
      blocks[kept] = places.cell(item);
      kept += places.cell(item) != outside_cell ? 1 : 0;
    }
    count = kept;
  }

  const EdgeBlock& block(size_t turn) const { return grid[blocks[turn]]; }

  // Sets `chosen` to choose(turn, test).
  template <typename Choose>
  HWY_INLINE void ChooseEach(const Choose& choose) {
    const size_t turns = count;
    for (size_t turn = 0; turn < std::min(turns, kLookAhead); ++turn) Prefetch(turn);
    for (size_t turn = 0; turn < turns; ++turn) {
      if (turn + kLookAhead < turns) Prefetch(turn + kLookAhead);
      const EdgeBlock& seen = block(turn);
      links[turn] = seen.ids.back();
      chosen[turn] = choose(turn, EdgeTest(seen, places.position(items[turn])));
    }
  }

  HWY_INLINE void Prefetch(size_t turn) const {
    PrefetchFar(&block(turn));
    PrefetchFar(&block(turn).ids);
  }
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_GRID_PASS_INL_H_
