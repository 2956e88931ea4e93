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
  // A block's id has the triangle in this many bits. Three more hold its SlopeLevel, in steps.
  static constexpr int kTriangleBits = 27;
  static constexpr int kSlopeStep = 15;

  static constexpr uint32_t MakeId(uint32_t triangle, int slope_level) {
    return triangle | static_cast<uint32_t>(slope_level / kSlopeStep) << kTriangleBits;
  }
  static constexpr uint32_t TriangleOf(uint32_t id) { return id & ((1U << kTriangleBits) - 1); }
  static constexpr int LeastSlopeLevelOf(uint32_t id) {
    return static_cast<int>(id >> kTriangleBits) * kSlopeStep;
  }

  GridLayout layout;
  // A cell's entry counts the triangles of the cells before it, and may have kOverflowBit. One more
  // entry follows the last cell.
  LargeArray<uint32_t> starts;
  LargeArray<float> blocks;

  size_t bytes() const { return layout.bytes() + starts.bytes() + blocks.bytes(); }
};

RectangleGrid BuildRectangleGrid(const Mesh& mesh, const BuildThreads& threads);

// Returns the most memory that BuildRectangleGrid holds at once, with its result.
size_t PeakRectangleGridBytes(size_t triangle_count);

}  // namespace trihit
