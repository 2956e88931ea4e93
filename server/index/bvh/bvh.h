// A bounding volume hierarchy with 16 children to a node and up to 16 triangles to a leaf.

#pragma once

#include <array>
#include <cstdint>

#include "server/index/block.h"
#include "server/index/build_threads.h"
#include "server/index/large_array.h"
#include "server/index/mesh_stats.h"

namespace trihit {

// A node's index or, with kLeafBit, a leaf's first triangle in 27 bits and its count less one in 4.
using BvhRef = uint32_t;
inline constexpr BvhRef kLeafBit = 1U << 31;

// The slopes that occur under a child, so that a search can skip it.
using Tags = uint32_t;
inline constexpr Tags kWallTag = 1U << 31;
inline constexpr Tags kAllTags = ~Tags{0};
constexpr Tags SlopeTag(int slope_level) { return 1U << slope_level / 4; }

// Each box is larger than its triangles by at least this, on every side. So a segment that runs in
// a box's face is strictly inside it.
inline constexpr float kBoxMargin = 0x1p-60F;
// A box is also larger by this fraction of its size, which covers the rounding of a sweep in
// double.
inline constexpr float kRelativeBoxMargin = 0x1p-30F;

// Widens a box by both margins, and by at least one float on every side.
inline Box WithMargin(const Box& box) {
  const Float4 extent = box.high - box.low;
  const float fixed = (extent[0] + extent[1] + extent[2]) * kRelativeBoxMargin + 2 * kBoxMargin;
  return {box.low - (Abs(box.low) * 0x1p-22F + fixed),
          box.high + (Abs(box.high) * 0x1p-22F + fixed)};
}

// An unused lane has no tags and an empty box, from +infinity to -infinity.
struct alignas(64) BvhNode {
  // The rows are the low x, y and z, and then the high x, y and z.
  std::array<std::array<float, kLanes>, 6> sides;
  std::array<BvhRef, kLanes> children;
  std::array<Tags, kLanes> tags;

  void SetChild(uint32_t lane, const Box& box, BvhRef ref, Tags child_tags) {
    for (int axis = 0; axis < 3; ++axis) {
      sides[axis][lane] = box.low[axis];
      sides[axis + 3][lane] = box.high[axis];
    }
    children[lane] = ref;
    tags[lane] = child_tags;
  }

  Box ChildBox(uint32_t lane) const {
    return {Float4{sides[0][lane], sides[1][lane], sides[2][lane], 0},
            Float4{sides[3][lane], sides[4][lane], sides[5][lane], 0}};
  }
};
static_assert(sizeof(BvhNode) == 512);

struct Bvh {
  // The root is never a leaf.
  static constexpr BvhRef kRoot = 0;

  LargeArray<BvhNode> nodes;
  LargeArray<float> leaves;
  // Rounding can give a triangle with collinear corners an area when it is placed in a scene. So an
  // instance is searched from this node, which has those triangles too. It is the root if there are
  // none.
  BvhRef placed_root = kRoot;

  Block leaf(BvhRef ref) const {
    return {leaves.data() + size_t{(ref & ~kLeafBit) / kLanes} * kLeafRows, ref % kLanes + 1};
  }
  size_t bytes() const { return nodes.bytes() + leaves.bytes(); }
};

Bvh BuildBvh(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads);

// Returns the most memory that BuildBvh holds at once, with its result.
size_t PeakBvhBytes(size_t triangle_count);

}  // namespace trihit
