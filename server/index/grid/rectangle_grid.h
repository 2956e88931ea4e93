// The grid for Locate's classic tests. They can accept a point outside a triangle, so a cell holds
// every triangle whose bounding rectangle touches it, as flat Blocks in order of index.

#pragma once

#include <cstdint>

#include "server/index/block.h"
#include "server/index/build_threads.h"
#include "server/index/grid/layout.h"
#include "server/index/large_array.h"

namespace trihit {

inline constexpr uint32_t kOverflowBit = 1U << 31;

struct RectangleGrid {
  GridLayout layout;
  // A cell's entry counts the triangles of the cells before it, and may have kOverflowBit. One more
  // entry follows the last cell.
  LargeArray<uint32_t> starts;
  LargeArray<float> blocks;

  size_t bytes() const { return layout.bytes() + starts.bytes() + blocks.bytes(); }
};

// With one cell to each of the `tiles`, the grid must fit in `max_bytes`.
RectangleGrid BuildRectangleGrid(const Mesh& mesh, const MeshStats& stats, const GridLayout& tiles,
                                 size_t max_bytes, const BuildThreads& threads);

}  // namespace trihit
