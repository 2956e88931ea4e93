// The grid for the exact queries about a vertical line. A cell holds a chain of EdgeBlocks with the
// triangles that overlap it.

#pragma once

#include "server/index/build_threads.h"
#include "server/index/grid/edge_block.h"
#include "server/index/grid/layout.h"
#include "server/index/large_array.h"

namespace trihit {

struct EdgeGrid {
  GridLayout layout;
  HeightLevels levels;
  // A cell's first block has the cell's index.
  LargeArray<EdgeBlock> blocks;

  size_t bytes() const { return layout.bytes() + blocks.bytes(); }
};

EdgeGrid BuildEdgeGrid(const Mesh& mesh, const MeshStats& stats, const BuildThreads& threads);

// Returns the most memory that BuildEdgeGrid holds at once, with its result.
size_t PeakEdgeGridBytes(size_t triangle_count);

}  // namespace trihit
