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

// A Visitor has:
//   kRows                           How many rows of a block it reads.
//   bool VisitCell(item, block)     Gets a cell's blocks in order of index, until it returns true.
//   void VisitLeaf(item, block)     Gets leaves instead where the cell is crowded: in any order,
//   and
//                                   with walls in them.
//
// The points wait in a ring. One whose cell has more blocks goes to the back, so the loop has no
// branch that depends on a point, and each block is fetched several turns before it is read.
template <typename Visitor>
HWY_INLINE void WalkColumns(Search& search, std::span<const Vec3> points, Visitor& visitor) {
  struct Turn {
    uint32_t first;
    uint16_t left;
    uint16_t item;
  };
  constexpr size_t kRing = 2 * kBatchItems;
  constexpr size_t kLookAhead = 12;
  const Grid& grid = search.index.grid;
  const uint32_t* const starts = grid.starts.data();
  const float* const blocks = grid.blocks.data();

  std::array<uint32_t, kBatchItems> cells;
  for (size_t item = 0; item < points.size(); ++item) {
    cells[item] = grid.layout.CellAt(points[item]);
    __builtin_prefetch(starts + cells[item]);
  }

  std::array<Turn, kRing> ring;
  size_t back = 0;
  for (uint32_t item = 0; item < points.size(); ++item) {
    const uint32_t first = starts[cells[item]];
    if (first >= kCrowdedBit) [[unlikely]] {
      const Tags tags = search.filter != nullptr ? search.filter->tags() : ~Tags{0};
      ForEachLeafOnLine(search, search.index.bvh.root, points[item], -kInfinity, kInfinity, tags,
                        [&](const Block& block) HWY_ATTR { visitor.VisitLeaf(item, block); });
      continue;
    }
    const uint32_t count = (starts[cells[item] + 1] & ~kCrowdedBit) - first;
    ring[back] = {first, static_cast<uint16_t>(count), static_cast<uint16_t>(item)};
    back += count != 0;
  }

  const auto block_of = [blocks](const Turn& turn) {
    return Block{blocks + size_t{turn.first} * kGridRows, std::min<uint32_t>(turn.left, kLanes)};
  };
  for (size_t i = 0; i < std::min(back, kLookAhead); ++i)
    Prefetch<Visitor::kRows>(block_of(ring[i]));
  for (size_t front = 0; front < back;) {
    // A whole lap at a time, so that no turn waits to learn where the ring ends.
    for (const size_t lap_end = back; front < lap_end; ++front) {
      Prefetch<Visitor::kRows>(block_of(ring[std::min(front + kLookAhead, back - 1) % kRing]));
      const Turn turn = ring[front % kRing];
      const bool done = visitor.VisitCell(turn.item, block_of(turn));
      ring[back % kRing] = {turn.first + kLanes, static_cast<uint16_t>(turn.left - kLanes),
                            turn.item};
      back += static_cast<size_t>(!done) & static_cast<size_t>(turn.left > kLanes);
    }
  }
  search.work_left -= static_cast<int64_t>(back + points.size() / 2);
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_INDEX_KERNELS_COLUMN_WALK_INL_H_
