// The mesh seen from above, as a grid of tiles, each cut into as many cells as it needs. A cell
// holds a copy of every triangle whose bounding rectangle touches it, as Blocks in order of index.

#ifndef TRIHIT_SERVER_INDEX_GRID_H_
#define TRIHIT_SERVER_INDEX_GRID_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "server/index/block.h"
#include "server/index/build_team.h"
#include "server/index/large_array.h"
#include "server/index/survey.h"

namespace trihit {

// A tile is 2^kTileBits steps wide, and a cell a power of two steps.
inline constexpr uint32_t kTileBits = 6;
inline constexpr uint32_t kTileSteps = 1U << kTileBits;

// Maps a coordinate to a whole number of steps. However it rounds, the map never decreases: a point
// between a triangle's corners gets a step between theirs, so cells need no margin.
struct GridAxis {
  float origin = 0;
  float steps_per_unit = 0;
  float last_step = 0;

  uint32_t Step(float coordinate) const {
    return static_cast<int32_t>(
        std::min(std::max((coordinate - origin) * steps_per_unit, 0.0F), last_step));
  }
};

struct Tile {
  uint32_t first_cell = 0;
  // A cell is 2^shift steps wide.
  uint16_t shift_x = kTileBits;
  uint16_t shift_y = kTileBits;

  uint32_t cell_count() const { return 1U << (2 * kTileBits - shift_x - shift_y); }
  uint32_t Cell(uint32_t step_x, uint32_t step_y) const {
    return first_cell + (step_x % kTileSteps >> shift_x) +
           (step_y % kTileSteps >> shift_y << (kTileBits - shift_x));
  }
};

// Where the cells are.
struct GridLayout {
  GridAxis x, y;
  uint32_t tiles_across = 1;
  std::vector<Tile> tiles;

  uint32_t TileAt(uint32_t step_x, uint32_t step_y) const {
    return step_y / kTileSteps * tiles_across + step_x / kTileSteps;
  }
  // A point beyond the grid gets a cell on its border.
  uint32_t CellAt(const Vec3& point) const {
    const uint32_t step_x = x.Step(point.x);
    const uint32_t step_y = y.Step(point.y);
    return tiles[TileAt(step_x, step_y)].Cell(step_x, step_y);
  }
};

// Marks a cell that would hold too many triangles, and holds none: ask the BVH.
inline constexpr uint32_t kCrowdedBit = 1U << 31;

struct Grid {
  GridLayout layout;
  // For each cell and one more: how many triangles the cells before it hold, and its kCrowdedBit.
  LargeArray<uint32_t> starts;
  LargeArray<float> blocks;

  size_t bytes() const {
    return layout.tiles.size() * sizeof(Tile) + starts.bytes() + blocks.bytes();
  }
};

Grid BuildGrid(const Mesh& mesh, const Survey& survey, const BuildTeam& team);

// The most that BuildGrid holds at once, its result included.
size_t PeakGridBytes(size_t triangle_count);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_GRID_H_
