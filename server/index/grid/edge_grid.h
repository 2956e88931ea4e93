// The grid for the exact questions about a vertical line. A cell holds a Sketch of the triangles
// that overlap it.

#ifndef TRIHIT_SERVER_INDEX_GRID_EDGE_GRID_H_
#define TRIHIT_SERVER_INDEX_GRID_EDGE_GRID_H_

#include "server/index/build_threads.h"
#include "server/index/grid/edge_block.h"
#include "server/index/grid/layout.h"
#include "server/index/large_array.h"

namespace trihit {

struct SketchGrid {
  GridLayout layout;
  HeightLevels levels;
  // A cell's first sketch has the cell's index.
  LargeArray<Sketch> sketches;

  size_t bytes() const { return layout.bytes() + sketches.bytes(); }
};

// With one cell to each of the `tiles`, the grid must fit in `max_bytes`.
SketchGrid BuildSketchGrid(const Mesh& mesh, const Survey& survey, const GridLayout& tiles,
                           size_t max_bytes, const BuildTeam& team);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_GRID_EDGE_GRID_H_
