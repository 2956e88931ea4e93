#include "server/index/grid/edge_grid.h"

#include <utility>

#include "server/geometry/orientation.h"
#include "server/index/grid/edge_quantizer.h"
#include "server/index/grid/triangle_setup.h"
#include "server/index/slope_level.h"

namespace trihit {
namespace {

// Cells vary, so the second block is needed well before the average cell fills the first.
constexpr float kFewEnough = 4.5F;
constexpr CellCosts kEdgeBlockCosts = {.few_enough = kFewEnough, .bytes = [](float entries) {
                                         const float more = std::max(entries - kFewEnough, 0.0F);
                                         return (1 + more / (kEdgeLanes - 1)) * sizeof(EdgeBlock);
                                       }};

// The mesh and the BVH take about 75 bytes a triangle, so a large mesh stays under 128 in all. A
// level may take 35 more, since its triangles vary more in size than a terrain's or a scan's.
size_t MaxEdgeGridBytes(size_t triangle_count) {
  return 48 * triangle_count + std::min(35 * triangle_count, size_t{3} << 20) + 4096;
}

class EdgeGridBuilder {
 public:
  EdgeGridBuilder(const Mesh& mesh, const MeshStats& stats, const GridLayout& tiles,
                  const BuildThreads& threads)
      : mesh_(mesh), stats_(stats), threads_(threads), grid_{tiles} {
    if (stats.non_vertical_count > 0)
      grid_.levels = HeightLevels::Between(stats.non_vertical_bounds.low[2],
                                           stats.non_vertical_bounds.high[2]);
  }

  EdgeGrid Build(size_t max_bytes) && {
    const std::vector<TileLoad> loads = Loads();
    // SubdivideTiles only estimates the size. The loop ends, because the undivided tiles fit.
    for (size_t aim = max_bytes - max_bytes / 16; !threads_.cancelled(); aim -= aim / 3) {
      SubdivideTiles(loads, kEdgeBlockCosts, aim, grid_.layout);
      if (InsertAll((max_bytes - grid_.layout.bytes()) / sizeof(EdgeBlock))) break;
    }
    return std::move(grid_);
  }

 private:
  // Where a cell's next triangle goes.
  struct Cursor {
    uint32_t block;
    uint16_t lane;
    uint16_t entries;
  };

  TriangleSetup SetUp(uint32_t id, const Corners& corners) const {
    return {grid_.layout, corners, stats_.classes[id] == TriangleClass::kFacingUp};
  }

  // Shares each triangle evenly among the tiles that it overlaps.
  std::vector<TileLoad> Loads() const {
    const GridLayout& layout = grid_.layout;
    std::vector<TileLoad> loads(layout.tiles.size());
    std::vector<uint32_t> tiles;
    const auto note = [&](uint32_t tile, const Footprint&) { tiles.push_back(tile); };
    ForEachNonVertical(mesh_, stats_, [&](uint32_t id, const Corners& t) {
      const Footprint whole = layout.FootprintOf(t);
      tiles.clear();
      if (whole.IsInOneLineOfTiles()) {
        layout.ForEachTile(whole, note);
      } else {
        SetUp(id, t).ForEachTile(note);
      }
      const float share = 1 / static_cast<float>(tiles.size());
      const float area =
          share * static_cast<float>(std::abs(CrossZ(Between(t.a, t.b), Between(t.a, t.c))) / 2 *
                                     layout.x.steps_per_unit * layout.y.steps_per_unit);
      // Where a tile's border cuts the triangle, both parts have the cut's length.
      const float cuts = tiles.size() > 1 ? area / kTileSteps : 0;
      const float width = share * static_cast<float>(whole.high_x - whole.low_x) + cuts;
      const float depth = share * static_cast<float>(whole.high_y - whole.low_y) + cuts;
      for (const uint32_t tile : tiles) loads[tile].Add(width, depth, area);
    });
    return loads;
  }

  // Returns false if that takes more than `max_blocks`.
  bool InsertAll(size_t max_blocks) {
    used_ = grid_.layout.outside_cell() + 1;
    grid_.blocks = {};
    grid_.blocks = LargeArray<EdgeBlock>(std::max<size_t>(max_blocks, used_));
    cursors_ = LargeArray<Cursor>(used_);
    for (uint32_t cell = 0; cell < used_; ++cell) cursors_[cell].block = cell;
    ForEachNonVertical(mesh_, stats_, [&](uint32_t id, const Corners& corners) {
      if (used_ <= grid_.blocks.size() && !threads_.cancelled()) Insert(id, corners);
    });
    if (used_ > grid_.blocks.size()) return false;
    grid_.blocks.Shrink(used_);
    return true;
  }

  void Insert(uint32_t id, const Corners& t) {
    const Box box = Box::Around(t);
    Int4 levels = {};
    levels[EdgeBlock::kLowEdge] = grid_.levels.Of(box.low[2]);
    levels[EdgeBlock::kHighEdge] = grid_.levels.Of(box.high[2]);
    levels[EdgeBlock::kSlopeEdge] = SlopeLevel(UnitNormal(t).z);
    const TriangleSetup setup = SetUp(id, t);
    setup.ForEachTile([&](uint32_t tile, const Footprint& part) {
      const EdgeQuantizer quantizer(setup, grid_.layout.tiles[tile], part, levels);
      quantizer.ForEachCell([&](uint32_t cell, Float4 c) {
        Cursor& cursor = cursors_[cell];
        if (cursor.entries == kMaxCellEntries) [[unlikely]] {
          // The rest of the cell's chain stays allocated and unused.
          grid_.blocks[cell] = EdgeBlock::Overflow();
        } else if (cursor.lane < kEdgeLanes || Continue(cursor)) {
          EdgeBlock& block = grid_.blocks[cursor.block];
          block.ids[cursor.lane] = id;
          quantizer.Write(c, cursor.lane++, block);
          ++cursor.entries;
        }
      });
    });
  }

  // Moves a full block's last triangle on to a new one, if there is room.
  bool Continue(Cursor& cursor) {
    if (++used_ > grid_.blocks.size()) return false;
    EdgeBlock& full = grid_.blocks[cursor.block];
    cursor.block = used_ - 1;
    cursor.lane = 1;
    EdgeBlock& next = grid_.blocks[cursor.block];
    for (size_t i = 0; i < full.edges.size(); ++i) {
      next.edges[i].slopes[0] = std::exchange(full.edges[i].slopes.back(), 0);
      next.edges[i].c[0] = std::exchange(full.edges[i].c.back(), 0);
    }
    next.ids[0] = std::exchange(full.ids.back(), EdgeBlock::kLinkBit | cursor.block);
    return true;
  }

  const Mesh& mesh_;
  const MeshStats& stats_;
  const BuildThreads& threads_;
  EdgeGrid grid_;
  LargeArray<Cursor> cursors_;
  // The number of blocks needed so far, which may exceed the array.
  uint32_t used_ = 0;
};

}  // namespace

EdgeGrid BuildEdgeGrid(const Mesh& mesh, const MeshStats& stats, const BuildThreads& threads) {
  const size_t max_bytes = MaxEdgeGridBytes(mesh.triangles.size());
  // A triangle takes under 19 bytes in each tile that it overlaps, so the grid fits undivided.
  const GridLayout tiles = MakeCoarseLayout(mesh, stats, max_bytes / 28);
  return EdgeGridBuilder(mesh, stats, tiles, threads).Build(max_bytes);
}

// For a cell of 128 bytes, the builder also holds a cursor of 8.
size_t PeakEdgeGridBytes(size_t triangle_count) {
  return MaxEdgeGridBytes(triangle_count) / 16 * 17;
}

}  // namespace trihit
