#include "server/index/grid/layout.h"

#include <cmath>

namespace trihit {
namespace {

constexpr double kTrianglesPerTile = 64;
// With this limit a float holds every step, and an int32_t every 256th of a step.
constexpr double kMaxTilesAcross = 1 << 16;
// Below this gain, the room that finer cells take in the cache costs more than they save.
constexpr float kLeastGain = 0x1p-15F;

GridAxis MakeAxis(float low, double extent, uint32_t tiles) {
  const double steps = double{kTileSteps} * tiles;
  // The scale is slightly low, so that the far side lands in the last step however it rounds.
  const double scale = steps / extent * (1 - 0x1p-20);
  return {low, static_cast<float>(std::min(scale, 0x1p90)), static_cast<float>(steps)};
}

GridLayout MakeTiles(const Box& bounds, double tile_count) {
  const double width = double{bounds.high[0]} - bounds.low[0];
  const double depth = double{bounds.high[1]} - bounds.low[1];
  const double most = std::clamp(tile_count, 1.0, kMaxTilesAcross);
  const auto across =
      static_cast<uint32_t>(std::clamp(std::sqrt(tile_count * width / depth), 1.0, most));
  const auto along = static_cast<uint32_t>(std::clamp(tile_count / across, 1.0, most));
  return {MakeAxis(bounds.low[0], width, across), MakeAxis(bounds.low[1], depth, along), across,
          std::vector<Tile>(size_t{across} * along)};
}

float EntriesPerCell(const TileLoad& load, const Tile& tile) {
  const float per_x = 1.0F / static_cast<float>(1 << tile.shift_x());
  const float per_y = 1.0F / static_cast<float>(1 << tile.shift_y());
  return (load.count + load.widths * per_x + (load.depths + load.areas * per_x) * per_y) /
         static_cast<float>(tile.cell_count());
}

float Bytes(const TileLoad& load, const Tile& tile, const CellCosts& costs) {
  return costs.bytes(EntriesPerCell(load, tile)) * static_cast<float>(tile.cell_count());
}

// A way to cut one tile twice as finely.
struct Subdivision {
  // The number of tests that a query in the tile saves, for each byte spent.
  float gain;
  float bytes;
  Tile finer;
};

Subdivision BestSubdivision(const TileLoad& load, const Tile& tile, const CellCosts& costs) {
  const auto tested = [&](const Tile& cut) {
    return std::max(EntriesPerCell(load, cut), costs.few_enough);
  };
  const float tested_now = tested(tile);
  const float bytes_now = Bytes(load, tile, costs);
  Subdivision best = {0, 0, tile};
  const uint32_t x = tile.shift_x();
  const uint32_t y = tile.shift_y();
  for (const Tile finer : {Tile(0, x - (x > 0), y), Tile(0, x, y - (y > 0))}) {
    const float bytes = std::max(Bytes(load, finer, costs) - bytes_now, 1.0F);
    const float gain = (tested_now - tested(finer)) / bytes;
    if (gain > best.gain) best = {gain, bytes, finer};
  }
  return best;
}

}  // namespace

GridLayout MakeCoarseLayout(const Mesh& mesh, const MeshStats& stats, size_t max_overlaps) {
  if (stats.non_vertical_count == 0) return {.tiles = {Tile()}};
  for (double tile_count = stats.non_vertical_count / kTrianglesPerTile;;) {
    GridLayout layout = MakeTiles(stats.non_vertical_bounds, tile_count);
    double overlaps = 0;
    ForEachNonVertical(mesh, stats, [&](uint32_t, const Corners& corners) {
      const Footprint f = layout.FootprintOf(corners);
      const size_t across = f.high_x / kTileSteps - f.low_x / kTileSteps + 1;
      const size_t along = f.high_y / kTileSteps - f.low_y / kTileSteps + 1;
      overlaps += static_cast<double>(across * along);
    });
    const double excess = overlaps / static_cast<double>(max_overlaps);
    if (excess <= 1 || layout.tiles.size() == 1) return layout;
    tile_count /= std::max(4.0, excess);
  }
}

void SubdivideTiles(std::span<const TileLoad> loads, const CellCosts& costs, size_t max_bytes,
                    GridLayout& layout) {
  std::vector<Subdivision> subdivisions;
  subdivisions.reserve(loads.size());
  double bytes = 0;
  size_t cell_count = loads.size();
  for (size_t i = 0; i < loads.size(); ++i) {
    layout.tiles[i] = Tile();
    bytes += Bytes(loads[i], Tile(), costs);
    subdivisions.push_back(BestSubdivision(loads[i], Tile(), costs));
  }
  // Halve the cells where that pays best, for as long as there is memory.
  float least = 1;
  while (least >= kLeastGain) {
    for (size_t i = 0; i < loads.size(); ++i) {
      for (Subdivision& next = subdivisions[i]; next.gain >= least;) {
        const uint32_t new_cells = next.finer.cell_count() / 2;
        if (bytes + next.bytes > static_cast<double>(max_bytes)) break;
        if (cell_count + new_cells >= Tile::kMaxCells) break;
        bytes += next.bytes;
        cell_count += new_cells;
        layout.tiles[i] = next.finer;
        next = BestSubdivision(loads[i], next.finer, costs);
      }
    }
    least *= 0.75F;
  }
  uint32_t first_cell = 0;
  for (Tile& tile : layout.tiles) {
    tile = Tile(first_cell, tile.shift_x(), tile.shift_y());
    first_cell += tile.cell_count();
  }
}

}  // namespace trihit
