#include "server/index/grid.h"

#include "server/geometry/frame.h"
#include "server/index/grid_layout.h"

namespace trihit {
namespace {

// Past this many triangles in a cell, the BVH is quicker.
constexpr uint32_t kCrowded = 512;

// With the mesh and the BVH, a large mesh stays under 256 bytes a triangle. A small one may take
// more for each, since its triangles vary more in size and it adds up to little.
size_t MaxGridBytes(size_t triangle_count) {
  return std::max(136 * triangle_count, std::min(768 * triangle_count, size_t{24} << 20));
}

template <typename Visit>
void ForEachCell(const GridLayout& layout, const Footprint& footprint, const Visit& visit) {
  ForEachTile(layout, footprint, [&](uint32_t index, const Footprint& part) {
    const Tile tile = layout.tiles[index];
    const uint32_t first = tile.Cell(part.low_x, part.low_y);
    const uint32_t across = tile.Cell(part.high_x, part.low_y) - first;
    const uint32_t last_row = tile.Cell(part.low_x, part.high_y);
    for (uint32_t row = first; row <= last_row; row += kTileSteps >> tile.shift_x) {
      for (uint32_t cell = row; cell <= row + across; ++cell) visit(cell);
    }
  });
}

// Fills grid.starts, and returns the number of entries in all cells.
size_t CountEntries(std::span<const Footprint> footprints, uint32_t cell_count, Grid& grid) {
  grid.starts = LargeArray<uint32_t>(size_t{cell_count} + 1);
  uint32_t* const starts = grid.starts.data();
  for (const Footprint& footprint : footprints) {
    ForEachCell(grid.layout, footprint, [&](uint32_t cell) { ++starts[cell]; });
  }
  size_t total = 0;
  for (size_t cell = 0; cell <= cell_count; ++cell) {
    const uint32_t count = starts[cell];
    starts[cell] = static_cast<uint32_t>(total) | (count > kCrowded ? kCrowdedBit : 0);
    total += count > kCrowded ? 0 : count;
  }
  return total;
}

// The triangles of each cell in turn.
LargeArray<uint32_t> ListEntries(std::span<const Footprint> footprints, size_t entry_count,
                                 const Grid& grid) {
  LargeArray<uint32_t> ids(entry_count);
  std::vector<uint32_t> next(grid.starts.data(), grid.starts.data() + grid.starts.size());
  for (const Footprint& footprint : footprints) {
    ForEachCell(grid.layout, footprint, [&](uint32_t cell) {
      if (next[cell] < kCrowdedBit) ids[next[cell]++] = footprint.id;
    });
  }
  return ids;
}

void WriteBlocks(const Mesh& mesh, const LargeArray<uint32_t>& ids, const BuildTeam& team,
                 Grid& grid) {
  grid.blocks = LargeArray<float>(ids.size() * kGridRows + kLanes);
  for (size_t cell = 0; cell + 1 < grid.starts.size() && !team.cancelled(); ++cell) {
    const size_t end = grid.starts[cell + 1] & ~kCrowdedBit;
    for (size_t first = grid.starts[cell] & ~kCrowdedBit; first < end; first += kLanes) {
      const size_t count = std::min<size_t>(end - first, kLanes);
      for (size_t lane = 0; lane < count; ++lane) {
        const uint32_t id = ids[first + lane];
        WriteLane(&grid.blocks[first * kGridRows + lane], count, id, CornersOf(mesh, id));
      }
    }
  }
}

}  // namespace

Grid BuildGrid(const Mesh& mesh, const Survey& survey, const BuildTeam& team) {
  const size_t max_bytes = MaxGridBytes(mesh.triangles.size());
  LargeArray<Footprint> storage(survey.cover_count);
  const std::span footprints(storage.data(), storage.size());
  Grid grid;
  grid.layout = LayTiles(mesh, survey, max_bytes, footprints);
  // The layout only expects its size. With one cell to a tile it is sure to fit.
  size_t entry_count = 0;
  for (size_t aim = max_bytes - max_bytes / 32; !team.cancelled(); aim /= 2) {
    entry_count = CountEntries(footprints, CutTiles(footprints, aim, grid.layout), grid);
    if (grid.bytes() + entry_count * kGridEntryBytes <= max_bytes) break;
  }
  if (team.cancelled()) return grid;
  const LargeArray<uint32_t> ids = ListEntries(footprints, entry_count, grid);
  storage = {};
  WriteBlocks(mesh, ids, team, grid);
  return grid;
}

size_t PeakGridBytes(size_t triangle_count) {
  const size_t most = MaxGridBytes(triangle_count);
  return most + most / kGridRows + kLanes * sizeof(float);
}

}  // namespace trihit
