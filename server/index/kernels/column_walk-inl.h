// Visits the blocks that may hold a triangle on the vertical line through each point.

#if defined(TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#undef TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#else
#define TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
#endif

#include <span>

#include "server/index/kernels/lanes-inl.h"
#include "server/index/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// Calls visit(block) for each leaf under `ref` that has one of `tags` and whose box meets the line
// through p between two heights. The builder bounds the depth.
template <typename Visit>
HWY_NOINLINE void ForEachLeafOnLine(Search& search, BvhRef ref, const Vec3& p, float bottom,
                                    float top, Tags tags, const Visit& visit) {
  if (--search.work_left < 0) return;
  if ((ref & kLeafBit) != 0) return visit(search.index.bvh.leaf(ref));
  const BvhNode& node = search.index.bvh.nodes[ref];
  const std::array low = {p.x, p.y, bottom};
  const std::array high = {p.x, p.y, top};
  LaneSet lanes = 0;
  TRIHIT_FOR_EACH_VECTOR(lane) {
    const Ints shared =
        hn::And(LoadLanes(&node.tags[lane]), hn::Set(IntTag(), static_cast<int32_t>(tags)));
    Mask meets = hn::Not(hn::RebindMask(FloatTag(), shared == hn::Zero(IntTag())));
    for (int axis = 0; axis < 3; ++axis) {
      meets = hn::And(meets, hn::And(LoadLanes(&node.sides[axis][lane]) <= Splat(high[axis]),
                                     LoadLanes(&node.sides[axis + 3][lane]) >= Splat(low[axis])));
    }
    lanes |= ToLanes(meets, lane);
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    ForEachLeafOnLine(search, node.children[std::countr_zero(lanes)], p, bottom, top, tags, visit);
  }
}

// GridAxis::Step, for a vector of coordinates.
HWY_INLINE Ints Steps(const GridAxis& axis, Floats coordinates) {
  const Floats steps = (coordinates - Splat(axis.origin)) * Splat(axis.steps_per_unit);
  return hn::ConvertTo(IntTag(), hn::Min(hn::Max(steps, Splat(0)), Splat(axis.last_step)));
}

// GridLayout::CellAt, for each point.
HWY_INLINE void FindCells(const GridLayout& layout, std::span<const Vec3> points, uint32_t* cells) {
  const auto all = [](uint32_t value)
                       HWY_ATTR { return hn::Set(IntTag(), static_cast<int32_t>(value)); };
  static_assert(sizeof(Tile) == 8 && std::endian::native == std::endian::little);
  const auto* const words = reinterpret_cast<const int32_t*>(layout.tiles.data());
  size_t item = 0;
  for (; item + kWidth <= points.size(); item += kWidth) {
    Floats x, y, z;
    hn::LoadInterleaved3(FloatTag(), &points[item].x, x, y, z);
    const Ints step_x = Steps(layout.x, x);
    const Ints step_y = Steps(layout.y, y);
    const Ints word =
        hn::ShiftLeft<1>(hn::ShiftRight<kTileBits>(step_y) * all(layout.tiles_across) +
                         hn::ShiftRight<kTileBits>(step_x));
    const Ints shifts = hn::GatherIndex(IntTag(), words + 1, word);
    const Ints shift_x = shifts & all(0xFFFF);
    const Ints column = (step_x & all(kTileSteps - 1)) >> shift_x;
    const Ints row = (step_y & all(kTileSteps - 1)) >> hn::ShiftRight<16>(shifts);
    hn::StoreU(
        hn::GatherIndex(IntTag(), words, word) + column + (row << (all(kTileBits) - shift_x)),
        IntTag(), reinterpret_cast<int32_t*>(cells + item));
  }
  for (; item < points.size(); ++item) cells[item] = layout.CellAt(points[item]);
}

// A Visitor has:
//   kRows                        How many rows of a block it reads.
//   bool VisitCell(item, block)  Gets a cell's blocks in order of index, until it returns true.
//   void VisitLeaf(item, block)  Gets leaves instead where the cell is crowded: in any order, and
//                                with walls in them.
//
// The points go round in laps of one block each, so that each block is fetched several turns before
// it is read.
template <typename Visitor>
HWY_INLINE void WalkColumns(Search& search, std::span<const Vec3> points, Visitor& visitor) {
  struct Turn {
    const float* rows;
    uint32_t left;
    uint32_t item;

    Block block() const { return {rows, std::min(left, kLanes)}; }
  };
  constexpr size_t kLookAhead = 16;
  const Grid& grid = search.index.grid;
  const uint32_t* const starts = grid.starts.data();
  const float* const blocks = grid.blocks.data();

  std::array<uint32_t, kBatchItems> cells;
  FindCells(grid.layout, points, cells.data());

  std::array<Turn, kBatchItems + kLookAhead> turns;
  size_t count = 0;
  for (uint32_t item = 0; item < points.size(); ++item) {
    const uint32_t* const start = starts + cells[item];
    if (start[0] >= kCrowdedBit) [[unlikely]] {
      const Tags tags = search.filter != nullptr ? search.filter->tags() : ~Tags{0};
      ForEachLeafOnLine(search, search.index.bvh.root, points[item], -kInfinity, kInfinity, tags,
                        [&](const Block& block) HWY_ATTR { visitor.VisitLeaf(item, block); });
      continue;
    }
    const uint32_t left = (start[1] & ~kCrowdedBit) - start[0];
    turns[count] = {blocks + size_t{start[0]} * kGridRows, left, item};
    count += left != 0;
  }

  search.work_left -= static_cast<int64_t>(points.size() / 2);
  std::fill_n(&turns[count], kLookAhead, Turn{blocks, 0, 0});
  for (size_t i = 0; i < std::min(count, kLookAhead); ++i)
    Prefetch<Visitor::kRows>(turns[i].block());
  for (bool first_lap = true; count > 0; first_lap = false) {
    search.work_left -= static_cast<int64_t>(count);
    Turn* unfinished = turns.data();
    for (const Turn *next = turns.data(), *end = next + count; next != end; ++next) {
      if (first_lap) Prefetch<Visitor::kRows>(next[kLookAhead].block());
      const Turn turn = *next;
      const bool done = visitor.VisitCell(turn.item, turn.block());
      // One branch, which is mostly not taken, in place of two that cannot be predicted.
      if ((turn.left & (uint32_t{done} - 1)) > kLanes) {
        *unfinished = {turn.rows + kLanes * kGridRows, turn.left - kLanes, turn.item};
        Prefetch<Visitor::kRows>(unfinished++->block());
      }
    }
    count = unfinished - turns.data();
  }
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
