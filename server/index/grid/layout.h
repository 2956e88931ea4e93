// The layout of a two-level grid over the mesh seen from above. Each tile is divided into as many
// cells as it needs and the memory allows. A step is the unit of the grid's integer coordinates.

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/index/grid/edge_block.h"
#include "server/index/mesh_stats.h"

namespace trihit {

// A tile is 2^kTileBits steps wide, and a cell a power of two steps.
inline constexpr uint32_t kTileBits = 6;
inline constexpr uint32_t kTileSteps = 1U << kTileBits;

// A cell with more triangles overflows. Its points go to the BVH, which is then quicker.
inline constexpr uint32_t kMaxCellEntries = 512;

// Maps a coordinate to steps. However it rounds, the map never decreases: a point between a
// triangle's corners gets a step between theirs. The mesh lies from 0 to under `steps`.
struct GridAxis {
  float origin = 0;
  float steps_per_unit = 0;
  float steps = 0;

  uint32_t Step(float coordinate) const {
    return static_cast<int32_t>((coordinate - origin) * steps_per_unit);
  }
  // This is Step() with its fraction, and with only the rounding of doubles.
  double UnroundedSteps(float coordinate) const {
    return (double{coordinate} - origin) * steps_per_unit;
  }
  // Step() rounds twice before it drops the fraction, each time by at most 2^-24 of `steps`. The
  // margin of a sixteenth covers the higher orders and the doubles.
  double position_error() const { return steps * 0x1.1p-23; }
};

// A tile is one word, so that a kernel can gather it.
class Tile {
 public:
  static constexpr uint32_t kShiftBits = 3;
  static constexpr uint32_t kShiftMask = (1U << kShiftBits) - 1;
  static constexpr uint32_t kMaxCells = 1U << (32 - 2 * kShiftBits);

  // A cell is 2^shift steps wide.
  explicit Tile(uint32_t first_cell = 0, uint32_t shift_x = kTileBits, uint32_t shift_y = kTileBits)
      : word_((first_cell << kShiftBits | shift_y) << kShiftBits | shift_x) {}

  uint32_t shift_x() const { return word_ & kShiftMask; }
  uint32_t shift_y() const { return word_ >> kShiftBits & kShiftMask; }
  uint32_t first_cell() const { return word_ >> 2 * kShiftBits; }
  uint32_t cell_count() const { return 1U << (2 * kTileBits - shift_x() - shift_y()); }

  uint32_t Cell(uint32_t step_x, uint32_t step_y) const {
    return first_cell() + (step_x % kTileSteps >> shift_x()) +
           (step_y % kTileSteps >> shift_y() << (kTileBits - shift_x()));
  }

 private:
  uint32_t word_;
};

// A rectangle of steps, both ends included.
struct Footprint {
  uint32_t low_x, low_y, high_x, high_y;

  bool IsInOneLineOfTiles() const { return std::min(low_x ^ high_x, low_y ^ high_y) < kTileSteps; }
};

struct CellPosition {
  uint32_t cell;
  // This is x + 256 y within the cell, as an EdgeBlock takes it.
  int16_t position;
};

struct GridLayout {
  GridAxis x, y;
  uint32_t tiles_across = 1;
  std::vector<Tile> tiles;

  // An empty cell follows the last, and takes the points outside the grid.
  uint32_t outside_cell() const { return tiles.back().first_cell() + tiles.back().cell_count(); }

  uint32_t TileAt(uint32_t step_x, uint32_t step_y) const {
    return step_y / kTileSteps * tiles_across + step_x / kTileSteps;
  }

  // Returns nothing for a point outside the grid.
  std::optional<CellPosition> Find(const Vec3& p) const {
    const float across = (p.x - x.origin) * x.steps_per_unit;
    const float along = (p.y - y.origin) * y.steps_per_unit;
    if (!(across >= 0 && across < x.steps && along >= 0 && along < y.steps)) return std::nullopt;
    const uint32_t fine_x = static_cast<int32_t>(across * (1 << kPositionBits));
    const uint32_t fine_y = static_cast<int32_t>(along * (1 << kPositionBits));
    const uint32_t step_x = fine_x >> kPositionBits, step_y = fine_y >> kPositionBits;
    const Tile tile = tiles[TileAt(step_x, step_y)];
    const uint32_t position = (fine_x >> tile.shift_x() & 255) | fine_y >> tile.shift_y()
                                                                               << kPositionBits;
    return CellPosition{tile.Cell(step_x, step_y), static_cast<int16_t>(position)};
  }

  Footprint FootprintOf(const Corners& corners) const {
    const Box box = Box::Around(corners);
    return {x.Step(box.low[0]), y.Step(box.low[1]), x.Step(box.high[0]), y.Step(box.high[1])};
  }

  // Calls visit(tile's index, the part of `whole` in that tile).
  template <typename Visit>
  void ForEachTile(const Footprint& whole, const Visit& visit) const {
    constexpr uint32_t kLast = kTileSteps - 1;
    for (uint32_t row = whole.low_y; row <= whole.high_y; row = (row | kLast) + 1) {
      for (uint32_t column = whole.low_x; column <= whole.high_x; column = (column | kLast) + 1) {
        visit(TileAt(column, row), Footprint{column, row, std::min(column | kLast, whole.high_x),
                                             std::min(row | kLast, whole.high_y)});
      }
    }
  }

  size_t bytes() const { return tiles.size() * sizeof(Tile); }
};

// Returns tiles with one cell each. They are made larger until the triangles' bounding rectangles
// overlap at most `max_overlaps` of them in all.
GridLayout MakeCoarseLayout(const Mesh& mesh, const MeshStats& stats, size_t max_overlaps);

// Sums over the convex shapes in a tile, in steps. On average a shape overlaps
// 1 + width / cell's width + depth / cell's depth + area / cell's area cells.
struct TileLoad {
  float count = 0;
  float widths = 0;
  float depths = 0;
  float areas = 0;

  void Add(float width, float depth, float area) {
    *this = {count + 1, widths + width, depths + depth, areas + area};
  }
};

// What a cell costs, by how many triangles it holds on average.
struct CellCosts {
  // A query is no quicker with fewer triangles than this.
  float few_enough;
  float (*bytes)(float entries);
};

// Divides the tiles into cells that are expected to take at most `max_bytes`.
void SubdivideTiles(std::span<const TileLoad> loads, const CellCosts& costs, size_t max_bytes,
                    GridLayout& layout);

}  // namespace trihit
