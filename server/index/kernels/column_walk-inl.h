// Finds the triangles on the vertical line through each point of a batch.
//
// The points go round in laps of one sketch each, so that each sketch is fetched several turns
// before it is read. A lap is several short loops with no branch: a processor overlaps the turns of
// those far better than of one long loop. A Visitor has:
//   void Choose(lap)       Gets a cell's sketches in order of index.
//   void Take(candidates)  Gets the chosen triangles, tested. In a crowded cell, all are chosen.
// It is for the visitor to apply the filter.

#if defined(TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#undef TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#else
#define TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#endif

#include <numeric>
#include <span>

#include "server/index/kernels/candidates-inl.h"
#include "server/index/kernels/grid_places-inl.h"
#include "server/index/kernels/line_walk-inl.h"
#include "server/index/kernels/sketch_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct Lap {
  static constexpr size_t kLookAhead = 64;
  using Words = std::array<uint32_t, kBatchItems + kLanes>;

  const Sketch* const grid;
  const GridPlaces& places;
  size_t count;
  // For each turn.
  Words items;
  Words sketches;
  // The lanes whose triangles are wanted.
  Words chosen;
  // The sketch's last id, which may be a link. A visitor that wants no more clears it.
  Words links;

  Lap(const SketchGrid& sketch_grid, const GridPlaces& grid_places, size_t item_count)
      : grid(sketch_grid.sketches.data()), places(grid_places), count(item_count) {
    std::iota(items.begin(), items.begin() + count, 0);
    for (size_t item = 0; item < count; ++item) sketches[item] = places.cell(item);
  }

  const Sketch& sketch(size_t turn) const { return grid[sketches[turn]]; }

  // Sets `chosen` to choose(turn, sighting).
  template <typename Choose>
  HWY_INLINE void ChooseEach(const Choose& choose) {
    const size_t turns = count;
    for (size_t turn = 0; turn < std::min(turns, kLookAhead); ++turn) Prefetch(turn);
    for (size_t turn = 0; turn < turns; ++turn) {
      if (turn + kLookAhead < turns) Prefetch(turn + kLookAhead);
      const Sketch& seen = sketch(turn);
      links[turn] = seen.ids.back();
      chosen[turn] = choose(turn, Sighting(seen, places.position(items[turn])));
    }
  }

  HWY_INLINE void Prefetch(size_t turn) const {
    PrefetchFar(&sketch(turn));
    PrefetchFar(&sketch(turn).ids);
  }
};

template <typename Visitor>
class ColumnWalk {
 public:
  ColumnWalk(Search& search, std::span<const Vec3> points, Visitor& visitor)
      : search_(search), points_(points), visitor_(visitor) {}

  HWY_INLINE void Run() {
    const SketchGrid& grid = search_.index.sketches;
    const GridPlaces places(grid.layout, points_);
    Lap lap(grid, places, points_.size());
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
      candidates_.Add(lap.items[turn], lap.sketch(turn), lap.chosen[turn]);
      if (candidates_.full()) [[unlikely]]
        HandOver();
    }
  }

  HWY_INLINE void MoveOn(Lap& lap) {
    Lap::Words list;
    size_t count = 0;
    for (const uint32_t turn :
         ListNonzero<Sketch::kLinkBit>(lap.links.data(), lap.count, list.data())) {
      if (lap.links[turn] == Sketch::kCrowded) [[unlikely]] {
        SearchCrowd(lap.items[turn]);
      } else {
        lap.items[count] = lap.items[turn];
        lap.sketches[count++] = lap.links[turn] - Sketch::kLinkBit;
      }
    }
    lap.count = count;
  }

  HWY_NOINLINE void SearchCrowd(uint32_t item) {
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
    search_.work_left -= static_cast<int64_t>(candidates_.size());
    candidates_.Test(search_.mesh, points_.data());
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

#endif  // TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
