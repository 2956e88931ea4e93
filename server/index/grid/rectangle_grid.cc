#include "server/index/grid/rectangle_grid.h"

#include "server/geometry/orientation.h"
#include "server/index/slope_level.h"

namespace trihit {
namespace {

constexpr size_t kEntryBytes = kFlatRows * sizeof(float);

// With nine triangles on average, nearly every cell fits one block.
constexpr CellCosts kRectangleCosts = {.few_enough = 9, .bytes = [](float entries) {
                                         return entries * kEntryBytes + sizeof(uint32_t);
                                       }};

size_t MaxRectangleGridBytes(size_t triangle_count) { return 76 * triangle_count + 4096; }

class RectangleGridBuilder {
 public:
  RectangleGridBuilder(const Mesh& mesh, const MeshStats& stats, const GridLayout& tiles,
                       const BuildThreads& threads)
      : mesh_(mesh), stats_(stats), threads_(threads), grid_{tiles} {}

  RectangleGrid Build(size_t max_bytes) && {
    const std::vector<TileLoad> loads = Loads();
    // SubdivideTiles only estimates the size, and is usually high. The loop ends, because the
    // undivided tiles fit.
    size_t entry_count = 0;
    for (size_t aim = max_bytes + max_bytes / 4; !threads_.cancelled(); aim -= aim / 8 + 1) {
      SubdivideTiles(loads, kRectangleCosts, aim, grid_.layout);
      entry_count = CountEntries();
      if (grid_.bytes() + entry_count * kEntryBytes <= max_bytes) break;
    }
    if (!threads_.cancelled()) WriteBlocks(entry_count);
    return std::move(grid_);
  }

 private:
  std::vector<TileLoad> Loads() const {
    const GridLayout& layout = grid_.layout;
    std::vector<TileLoad> loads(layout.tiles.size());
    ForEachNonVertical(mesh_, stats_, [&](uint32_t, const Corners& corners) {
      layout.ForEachTile(layout.FootprintOf(corners), [&](uint32_t tile, const Footprint& part) {
        const auto width = static_cast<float>(part.high_x - part.low_x);
        const auto depth = static_cast<float>(part.high_y - part.low_y);
        loads[tile].Add(width, depth, width * depth);
      });
    });
    return loads;
  }

  // Calls visit(cell, id, corners), in order of index.
  template <typename Visit>
  void ForEachEntry(const Visit& visit) const {
    const GridLayout& layout = grid_.layout;
    ForEachNonVertical(mesh_, stats_, [&](uint32_t id, const Corners& corners) {
      if (threads_.cancelled()) return;
      layout.ForEachTile(layout.FootprintOf(corners), [&](uint32_t index, const Footprint& part) {
        const Tile tile = layout.tiles[index];
        const uint32_t first = tile.Cell(part.low_x, part.low_y);
        const uint32_t across = tile.Cell(part.high_x, part.low_y) - first;
        const uint32_t last_row = tile.Cell(part.low_x, part.high_y);
        for (uint32_t row = first; row <= last_row; row += kTileSteps >> tile.shift_x()) {
          for (uint32_t cell = row; cell <= row + across; ++cell) visit(cell, id, corners);
        }
      });
    });
  }

  // Fills the starts, and returns the number of entries in all cells.
  size_t CountEntries() {
    grid_.starts = LargeArray<uint32_t>(size_t{grid_.layout.outside_cell()} + 2);
    const std::span starts(grid_.starts.data(), grid_.starts.size());
    ForEachEntry([&](uint32_t cell, uint32_t, const Corners&) { ++starts[cell]; });
    size_t total = 0;
    for (uint32_t& start : starts) {
      const uint32_t count = start;
      start = static_cast<uint32_t>(total) | (count > kMaxCellEntries ? kOverflowBit : 0);
      total += count > kMaxCellEntries ? 0 : count;
    }
    return total;
  }

  void WriteBlocks(size_t entry_count) {
    grid_.blocks = LargeArray<float>(entry_count * kFlatRows + kLanes);
    LargeArray<uint16_t> written(grid_.starts.size());
    uint32_t id = UINT32_MAX;
    ForEachEntry([&](uint32_t cell, uint32_t triangle, const Corners& corners) {
      if (RectangleGrid::TriangleOf(id) != triangle)
        id = RectangleGrid::MakeId(triangle, SlopeLevel(UnitNormal(corners).z));
      if (grid_.starts[cell] >= kOverflowBit) return;
      const size_t place = written[cell]++;
      const size_t first = grid_.starts[cell] + place / kLanes * kLanes;
      const size_t end = grid_.starts[cell + 1] & ~kOverflowBit;
      WriteFlatLane(&grid_.blocks[first * kFlatRows + place % kLanes],
                    std::min<size_t>(end - first, kLanes), id, corners);
    });
  }

  const Mesh& mesh_;
  const MeshStats& stats_;
  const BuildThreads& threads_;
  RectangleGrid grid_;
};

}  // namespace

RectangleGrid BuildRectangleGrid(const Mesh& mesh, const BuildThreads& threads) {
  const MeshStats stats = ComputeMeshStats(mesh);
  const size_t max_bytes = MaxRectangleGridBytes(mesh.triangles.size());
  // A triangle takes 28 bytes in each tile that it overlaps, so the grid fits undivided.
  const GridLayout tiles = MakeCoarseLayout(mesh, stats, max_bytes / 40);
  return RectangleGridBuilder(mesh, stats, tiles, threads).Build(max_bytes);
}

// For a cell of 32 bytes or more, the builder also holds a count of 2.
size_t PeakRectangleGridBytes(size_t triangle_count) {
  return triangle_count * sizeof(TriangleClass) + MaxRectangleGridBytes(triangle_count) / 16 * 17;
}

}  // namespace trihit
