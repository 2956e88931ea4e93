// Locate by a classic test: the first triangle of a cell that passes it.

#include <algorithm>
#include <bit>

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/locate/classic.cc"
#include <hwy/foreach_target.h>

#include "server/search/flat_tests-inl.h"
#include "server/search/grid_cells-inl.h"
#include "server/search/traverse_one-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// As unsigned, a miss comes after every triangle.
static_assert(Outcome::Hit(UINT32_MAX) == Outcome::Miss());

template <Algorithm kAlgorithm>
class ClassicLocator {
 public:
  ClassicLocator(Search& search, std::span<const Vec3> points)
      : search_(search), points_(points), swap_(Frame(search.mesh.up_axis).swaps_axes() ? 1 : 0) {}

  // The points go round in laps of one block each, so that each block is fetched several turns
  // before it is read.
  HWY_NOINLINE void Run() {
    Outcome* const outcomes = search_.outcomes;
    std::fill_n(outcomes, points_.size(), Outcome::Miss());
    size_t count = FirstTurns();
    search_.work_left -= static_cast<int64_t>(points_.size() / 2);
    const BlockPrefetcher<kFlatRows> prefetch(search_.index.rectangle_grid.bytes());
    const auto ahead = static_cast<ptrdiff_t>(prefetch.look_ahead());
    for (size_t i = 0; i < std::min<size_t>(count, ahead); ++i) prefetch(turns_[i].block());
    for (bool first_lap = true; count > 0; first_lap = false) {
      search_.work_left -= static_cast<int64_t>(count);
      Turn* unfinished = turns_.data();
      for (const Turn *next = turns_.data(), *end = next + count; next != end; ++next) {
        if (first_lap && end - next > ahead) prefetch(next[ahead].block());
        const Turn turn = *next;
        const LaneSet lanes = Holders(points_[turn.item], turn.block());
        const uint32_t none = 0U - static_cast<uint32_t>(lanes == 0);
        outcomes[turn.item] =
            Outcome::Hit(turn.block().id(std::countr_zero(lanes | 1U << (kLanes - 1))) | none);
        // One branch, which is mostly not taken, in place of two that cannot be predicted.
        if ((turn.left & none) > kLanes) {
          *unfinished = {turn.rows + kLanes * kFlatRows, turn.left - kLanes, turn.item};
          prefetch(unfinished++->block());
        }
      }
      count = unfinished - turns_.data();
    }
  }

 private:
  struct Turn {
    const float* rows;
    uint32_t left;
    uint32_t item;

    Block block() const { return {rows, std::min(left, kLanes)}; }
  };

  // Returns how many there are. Answers the points in crowded cells instead.
  HWY_INLINE size_t FirstTurns() {
    const RectangleGrid& grid = search_.index.rectangle_grid;
    const uint32_t* const starts = grid.starts.data();
    const float* const blocks = grid.blocks.data();
    const GridPlaces places(grid.layout, points_);
    size_t count = 0;
    for (uint32_t item = 0; item < points_.size(); ++item) {
      const uint32_t* const start = starts + places.cell(item);
      if (start[0] >= kOverflowBit) [[unlikely]] {
        SearchOverflowCell(points_[item], search_.outcomes[item]);
        continue;
      }
      const uint32_t left = (start[1] & ~kOverflowBit) - start[0];
      turns_[count] = {blocks + size_t{start[0]} * kFlatRows, left, item};
      count += left != 0;
    }
    return count;
  }

  HWY_NOINLINE void SearchOverflowCell(const Vec3& p, Outcome& outcome) {
    ForEachLeafInColumn(search_, p, [&](const Block& block) HWY_ATTR {
      for (LaneSet lanes = Holders(p, block); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        if (block.id(lane) >= static_cast<uint32_t>(outcome.triangle())) return;
        // A classic test can let a wall through.
        if (Facing(block.corners(lane)) != 0) outcome = Outcome::Hit(block.id(lane));
      }
    });
  }

  HWY_INLINE LaneSet Holders(const Vec3& p, const Block& block) const {
    LaneSet lanes = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      // The classic tests are not symmetric in x and y, so they get the caller's own.
      const FlatTriangles t = LoadFlat(block, lane, swap_);
      const Floats px = Splat(swap_ != 0 ? p.y : p.x);
      const Floats py = Splat(swap_ != 0 ? p.x : p.y);
      lanes |= ToLanes(hn::And(RectangleHolds(t, px, py), PassesClassicTest<kAlgorithm>(t, px, py)),
                       lane);
    }
    lanes &= block.lanes();
    return search_.filter != nullptr ? Seen(block, lanes) : lanes;
  }

  // A flat block has no heights, which the filter needs.
  HWY_NOINLINE LaneSet Seen(Block block, LaneSet lanes) const {
    LaneSet seen = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const uint32_t id = block.id(lane);
      seen |= LaneSet{search_.filter->Sees(id, CornersOf(search_.mesh, id))} << lane;
    }
    return seen;
  }

  Search& search_;
  const std::span<const Vec3> points_;
  const uint32_t swap_;
  std::array<Turn, kBatchItems> turns_;
};

void RunClassic(Search& search, std::span<const Vec3> points, Algorithm algorithm) {
  if (algorithm == Algorithm::kBarycentric) {
    ClassicLocator<Algorithm::kBarycentric>(search, points).Run();
  } else if (algorithm == Algorithm::kDotProduct) {
    ClassicLocator<Algorithm::kDotProduct>(search, points).Run();
  } else {
    ClassicLocator<Algorithm::kParametric>(search, points).Run();
  }
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunClassic);

void SearchClassic(Search& search, std::span<const Vec3> points, Algorithm algorithm) {
  HWY_DYNAMIC_DISPATCH(RunClassic)(search, points, algorithm);
}

}  // namespace trihit
#endif
