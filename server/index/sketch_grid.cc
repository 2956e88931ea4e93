#include "server/index/sketch_grid.h"

#include "server/index/outline.h"
#include "server/index/pen.h"

namespace trihit {
namespace {

// Cells vary, so the second sketch is needed well before the average cell fills the first.
constexpr float kFewEnough = 4.5F;
constexpr CellCosts kSketchCosts = {.few_enough = kFewEnough, .bytes = [](float entries) {
                                      const float more = std::max(entries - kFewEnough, 0.0F);
                                      return (1 + more / (kSketchLanes - 1)) * sizeof(Sketch);
                                    }};

// How many sketches follow a cell's first.
uint32_t FurtherSketches(uint32_t entries) {
  return entries < 2 || entries > kMaxCellEntries ? 0 : (entries - 2) / (kSketchLanes - 1);
}

class SketchGridBuilder {
 public:
  SketchGridBuilder(const Mesh& mesh, const Survey& survey, const GridLayout& tiles)
      : mesh_(mesh), survey_(survey), grid_{tiles} {
    if (survey.cover_count > 0)
      grid_.levels = HeightLevels::Between(survey.cover_bounds.low[2], survey.cover_bounds.high[2]);
  }

  SketchGrid Build(size_t max_bytes, const BuildTeam& team) && {
    const std::vector<TileLoad> loads = Loads();
    // The layout only expects its size. With one cell to a tile it is sure to fit.
    size_t sketch_count = 0;
    for (size_t aim = max_bytes - max_bytes / 16; !team.cancelled(); aim -= aim / 3) {
      CutTiles(loads, kSketchCosts, aim, grid_.layout);
      sketch_count = CountEntries();
      if (grid_.bytes() + sketch_count * sizeof(Sketch) <= max_bytes) break;
    }
    if (!team.cancelled()) {
      LinkSketches(sketch_count);
      Draw();
    }
    return std::move(grid_);
  }

 private:
  // Calls visit(id, corners, outline), in order of index.
  template <typename Visit>
  void ForEachOutline(const Visit& visit) const {
    ForEachCover(mesh_, survey_, [&](uint32_t id, const Corners& corners) {
      visit(id, corners, Outline(grid_.layout, corners, survey_.shapes[id] == Shape::kFacingUp));
    });
  }

  // Shares each triangle evenly among the tiles that it touches.
  std::vector<TileLoad> Loads() const {
    std::vector<TileLoad> loads(grid_.layout.tiles.size());
    ForEachOutline([&](uint32_t, const Corners&, const Outline& outline) {
      float tiles = 0;
      outline.ForEachTile([&](uint32_t, const Footprint&) { ++tiles; });
      const Footprint& whole = outline.footprint();
      const float area = outline.Area() / tiles;
      // Where a tile's border cuts the triangle, both parts have the cut's length.
      const float cuts = tiles > 1 ? area / kTileSteps : 0;
      const float width = static_cast<float>(whole.high_x - whole.low_x) / tiles + cuts;
      const float depth = static_cast<float>(whole.high_y - whole.low_y) / tiles + cuts;
      outline.ForEachTile(
          [&](uint32_t tile, const Footprint&) { loads[tile].Add(width, depth, area); });
    });
    return loads;
  }

  // Fills entries_, and returns the number of sketches that they need.
  size_t CountEntries() {
    const GridLayout& layout = grid_.layout;
    entries_ = LargeArray<uint32_t>(size_t{layout.void_cell()} + 1);
    ForEachOutline([&](uint32_t, const Corners&, const Outline& outline) {
      outline.ForEachTile([&](uint32_t index, const Footprint& part) {
        const Tile tile = layout.tiles[index];
        outline.ForEachCell(tile, part,
                            [&](uint32_t x, uint32_t y) { ++entries_[tile.Cell(x, y)]; });
      });
    });
    size_t count = entries_.size();
    for (size_t cell = 0; cell < entries_.size(); ++cell) count += FurtherSketches(entries_[cell]);
    return count;
  }

  // A cell's further sketches lie side by side, after all the first ones.
  void LinkSketches(size_t sketch_count) {
    LargeArray<Sketch>& sketches = grid_.sketches = LargeArray<Sketch>(sketch_count);
    auto next = static_cast<uint32_t>(entries_.size());
    for (uint32_t cell = 0; cell < entries_.size(); ++cell) {
      if (entries_[cell] > kMaxCellEntries) sketches[cell].ids.back() = Sketch::kCrowded;
      for (uint32_t last = cell, left = FurtherSketches(entries_[cell]); left > 0; --left) {
        sketches[last].ids.back() = Sketch::kLinkBit | next;
        last = next++;
      }
    }
  }

  void Draw() {
    // For each cell, its next free lane among those of all sketches.
    LargeArray<uint32_t> places = std::move(entries_);
    for (uint32_t cell = 0; cell < places.size(); ++cell)
      places[cell] = places[cell] > kMaxCellEntries ? Sketch::kCrowded : cell * kSketchLanes;
    ForEachOutline([&](uint32_t id, const Corners& t, const Outline& outline) {
      const int16_t low = grid_.levels.Of(std::min({t.a.z, t.b.z, t.c.z}));
      const int16_t high = grid_.levels.Of(std::max({t.a.z, t.b.z, t.c.z}));
      outline.ForEachTile([&](uint32_t index, const Footprint& part) {
        const Tile tile = grid_.layout.tiles[index];
        const Pen pen(outline, tile, low, high);
        outline.ForEachCell(tile, part, [&](uint32_t x, uint32_t y) {
          uint32_t& place = places[tile.Cell(x, y)];
          if (place == Sketch::kCrowded) return;
          const uint32_t link = grid_.sketches[place / kSketchLanes].ids[place % kSketchLanes];
          place = link != 0 ? (link - Sketch::kLinkBit) * kSketchLanes : place;
          Sketch& sketch = grid_.sketches[place / kSketchLanes];
          sketch.ids[place % kSketchLanes] = id;
          pen.DrawEdges(x, y, place++ % kSketchLanes, sketch);
        });
      });
    });
  }

  const Mesh& mesh_;
  const Survey& survey_;
  SketchGrid grid_;
  // For each cell.
  LargeArray<uint32_t> entries_;
};

}  // namespace

SketchGrid BuildSketchGrid(const Mesh& mesh, const Survey& survey, const GridLayout& tiles,
                           size_t max_bytes, const BuildTeam& team) {
  return SketchGridBuilder(mesh, survey, tiles).Build(max_bytes, team);
}

}  // namespace trihit
