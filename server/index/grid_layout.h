// Chooses a grid's tiles and cells: as few triangles to a cell as the memory allows.

#ifndef TRIHIT_SERVER_INDEX_GRID_LAYOUT_H_
#define TRIHIT_SERVER_INDEX_GRID_LAYOUT_H_

#include <span>

#include "server/index/grid.h"

namespace trihit {

// What each triangle in a cell costs, and each cell.
inline constexpr size_t kGridEntryBytes = kGridRows * sizeof(float);
inline constexpr size_t kGridCellBytes = sizeof(uint32_t);

// The steps that a triangle's bounding rectangle covers, both ends included.
struct Footprint {
  uint32_t id;
  uint32_t low_x, low_y, high_x, high_y;
};

// Calls visit(tile index, the part of `footprint` in that tile).
template <typename Visit>
void ForEachTile(const GridLayout& layout, const Footprint& footprint, const Visit& visit) {
  constexpr uint32_t kLast = kTileSteps - 1;
  for (uint32_t y = footprint.low_y; y <= footprint.high_y; y = (y | kLast) + 1) {
    for (uint32_t x = footprint.low_x; x <= footprint.high_x; x = (x | kLast) + 1) {
      visit(layout.TileAt(x, y),
            Footprint{footprint.id, x, y, std::min(x | kLast, footprint.high_x),
                      std::min(y | kLast, footprint.high_y)});
    }
  }
}

// Lays tiles over the mesh, with one cell each, and fills `footprints` for the triangles that cover
// any area. Where long triangles would each touch too many tiles, the tiles are made larger.
GridLayout LayTiles(const Mesh& mesh, const Survey& survey, size_t max_bytes,
                    std::span<Footprint> footprints);

// Cuts the tiles into cells that are expected to take at most `max_bytes`, and counts the cells.
uint32_t CutTiles(std::span<const Footprint> footprints, size_t max_bytes, GridLayout& layout);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_GRID_LAYOUT_H_
