#include "server/index/grid_layout.h"

#include <cmath>

#include "server/geometry/frame.h"

namespace trihit {
namespace {

constexpr double kTrianglesPerTile = 64;
// Keeps every step a whole float.
constexpr double kMaxTilesAcross = 1 << 16;
// With this many triangles on average, nearly every cell fits one block.
constexpr float kShortEnough = 9;

GridAxis MakeAxis(float low, double extent, uint32_t tiles) {
  const double steps = double{kTileSteps} * tiles;
  return {low, static_cast<float>(std::min(steps / extent, 0x1p90)), static_cast<float>(steps - 1)};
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

// Sums over the rectangles in a tile. One that reaches w by h steps past its first touches
// (1 + w / cell width) * (1 + h / cell depth) cells on average.
struct TileLoad {
  float count = 0;
  float widths = 0;
  float depths = 0;
  float areas = 0;

  float Entries(const Tile& tile) const {
    const float per_x = 1.0F / static_cast<float>(1 << tile.shift_x);
    const float per_y = 1.0F / static_cast<float>(1 << tile.shift_y);
    return count + widths * per_x + (depths + areas * per_x) * per_y;
  }
  float Bytes(const Tile& tile) const {
    return Entries(tile) * kGridEntryBytes + static_cast<float>(tile.cell_count() * kGridCellBytes);
  }
  // A query's time, in triangles tested, plus the memory at `price` triangles a byte.
  float Cost(const Tile& tile, float price) const {
    return std::max(Entries(tile) / static_cast<float>(tile.cell_count()), kShortEnough) +
           price * Bytes(tile);
  }
};

// Halves the cells, one way or the other, for as long as that pays.
Tile BestCells(const TileLoad& load, float price) {
  Tile best;
  float best_cost = load.Cost(best, price);
  for (bool improved = true; improved;) {
    improved = false;
    const Tile from = best;
    for (uint16_t Tile::*shift : {&Tile::shift_x, &Tile::shift_y}) {
      if (from.*shift == 0) continue;
      Tile finer = from;
      --(finer.*shift);
      if (const float cost = load.Cost(finer, price); cost < best_cost) {
        best = finer;
        best_cost = cost;
        improved = true;
      }
    }
  }
  return best;
}

}  // namespace

GridLayout LayTiles(const Mesh& mesh, const Survey& survey, size_t max_bytes,
                    std::span<Footprint> footprints) {
  if (footprints.empty()) return {.tiles = {Tile{}}};
  for (double tile_count = survey.cover_count / kTrianglesPerTile;;) {
    GridLayout layout = MakeTiles(survey.cover_bounds, tile_count);
    Footprint* next = footprints.data();
    double bytes = 0;
    for (uint32_t id = 0; id < mesh.triangles.size(); ++id) {
      if (survey.shapes[id] != Shape::kCover) continue;
      const Box box = Box::Around(CornersOf(mesh, id));
      const Footprint& f = *next++ = {id, layout.x.Step(box.low[0]), layout.y.Step(box.low[1]),
                                      layout.x.Step(box.high[0]), layout.y.Step(box.high[1])};
      const size_t across = f.high_x / kTileSteps - f.low_x / kTileSteps + 1;
      const size_t along = f.high_y / kTileSteps - f.low_y / kTileSteps + 1;
      bytes += static_cast<double>(kGridEntryBytes * across * along);
    }
    const double excess = bytes / (0.75 * static_cast<double>(max_bytes));
    if (excess <= 1 || layout.tiles.size() == 1) return layout;
    tile_count /= std::max(4.0, excess);
  }
}

uint32_t CutTiles(std::span<const Footprint> footprints, size_t max_bytes, GridLayout& layout) {
  std::vector<TileLoad> loads(layout.tiles.size());
  for (const Footprint& footprint : footprints) {
    ForEachTile(layout, footprint, [&](uint32_t tile, const Footprint& part) {
      const auto width = static_cast<float>(part.high_x - part.low_x);
      const auto depth = static_cast<float>(part.high_y - part.low_y);
      TileLoad& load = loads[tile];
      load = {load.count + 1, load.widths + width, load.depths + depth, load.areas + width * depth};
    });
  }
  // Raise the price of memory until the tiles together want no more than there is. At a price of 1,
  // none wants more than one cell.
  for (float price = 0x1p-16F;; price *= 1.5F) {
    double bytes = 0;
    uint32_t cell_count = 0;
    for (size_t i = 0; i < loads.size(); ++i) {
      Tile& tile = layout.tiles[i] = BestCells(loads[i], price);
      tile.first_cell = cell_count;
      cell_count += tile.cell_count();
      bytes += loads[i].Bytes(tile);
    }
    if (bytes <= static_cast<double>(max_bytes) || price >= 1) return cell_count;
  }
}

}  // namespace trihit
