// Finds the triangles on the vertical line through each point of a batch.
//
// The points go round in laps of one block each, so that each block is fetched several turns
// before it is read. As in BvhWalk, a lap is several short loops. A Visitor has:
//   void Choose(lap)       Calls lap.ChooseEach. A cell's blocks come in order of index.
//   void Take(candidates)  Gets the chosen triangles, tested. In a crowded cell, all are chosen.
// It is for the visitor to apply the filter.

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
class ColumnWalk {
 public:
  ColumnWalk(Search& search, std::span<const Vec3> points, Visitor& visitor)
      : search_(search), points_(points), visitor_(visitor) {}

  HWY_INLINE void Run() {
    const EdgeGrid& grid = search_.index.edge_grid;
    const GridPlaces places(grid.layout, points_);
    Lap lap(grid, places, points_.size());
    search_.work_left -= static_cast<int64_t>(points_.size() / 4);
    while (lap.count > 0 && search_.work_left >= 0) {
      search_.work_left -= static_cast<int64_t>(lap.count);
      visitor_.Choose(lap);
      Collect(lap);
      MoveOn(lap);
    }
    HandOver();
  }

 private:
  HWY_INLINE void Collect(const Lap& lap) {
    Lap::Words list;
    for (const uint32_t turn : ListNonzero(lap.chosen.data(), lap.count, list.data())) {
      candidates_.Add(lap.items[turn], lap.block(turn), lap.chosen[turn]);
      if (candidates_.full()) [[unlikely]]
        HandOver();
    }
  }

  HWY_INLINE void MoveOn(Lap& lap) {
    Lap::Words list;
    size_t count = 0;
    for (const uint32_t turn :
         ListNonzero<EdgeBlock::kLinkBit>(lap.links.data(), lap.count, list.data())) {
      if (lap.links[turn] == EdgeBlock::kOverflow) [[unlikely]] {
        SearchOverflowCell(lap.items[turn]);
      } else {
        lap.items[count] = lap.items[turn];
        lap.blocks[count++] = lap.links[turn] - EdgeBlock::kLinkBit;
      }
    }
    lap.count = count;
  }

  HWY_NOINLINE void SearchOverflowCell(uint32_t item) {
    const Vec3& p = points_[item];
    ForEachLeafInColumn(search_, p, [&](const Block& block) HWY_ATTR {
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        lanes |= ToLanes(Covers(LoadFlat(block, lane), Splat(p.x), Splat(p.y)).maybe, lane);
      }
      for (lanes &= block.lanes(); lanes != 0; lanes &= lanes - 1)
        candidates_.Add(item, block.id(std::countr_zero(lanes)));
      if (candidates_.full()) HandOver();
    });
  }

  HWY_NOINLINE void HandOver() {
    if (candidates_.size() == 0) return;
    candidates_.Test(search_.mesh, points_.data());
    search_.work_left -=
        static_cast<int64_t>(candidates_.size() + 2 * candidates_.doubtful().size());
    visitor_.Take(candidates_);
    candidates_.Clear();
  }

  Search& search_;
  const std::span<const Vec3> points_;
  Visitor& visitor_;
  Candidates candidates_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_GRID_INL_H_
