#include "server/index/grid/edge_grid.h"

#include <utility>

#include "server/index/grid/edge_quantizer.h"
#include "server/index/grid/triangle_setup.h"

namespace trihit {
namespace {

// Cells vary, so the second sketch is needed well before the average cell fills the first.
constexpr float kFewEnough = 4.5F;
constexpr CellCosts kSketchCosts = {.few_enough = kFewEnough, .bytes = [](float entries) {
                                      const float more = std::max(entries - kFewEnough, 0.0F);
                                      return (1 + more / (kSketchLanes - 1)) * sizeof(Sketch);
                                    }};

class SketchGridBuilder {
 public:
  SketchGridBuilder(const Mesh& mesh, const Survey& survey, const GridLayout& tiles,
                    const BuildTeam& team)
      : mesh_(mesh), survey_(survey), team_(team), grid_{tiles} {
    if (survey.cover_count > 0)
      grid_.levels = HeightLevels::Between(survey.cover_bounds.low[2], survey.cover_bounds.high[2]);
  }

  SketchGrid Build(size_t max_bytes) && {
    const std::vector<TileLoad> loads = Loads();
    // CutTiles goes by estimates. This ends, since `tiles` are such that they fit uncut.
    for (size_t aim = max_bytes - max_bytes / 16; !team_.cancelled(); aim -= aim / 3) {
      CutTiles(loads, kSketchCosts, aim, grid_.layout);
      if (DrawAll((max_bytes - grid_.layout.bytes()) / sizeof(Sketch))) break;
    }
    return std::move(grid_);
  }

 private:
  // Where a cell's next triangle goes.
  struct Cursor {
    uint32_t sketch;
    uint16_t lane;
    uint16_t entries;
  };

  Outline OutlineOf(uint32_t id, const Corners& corners) const {
    return {grid_.layout, corners, survey_.shapes[id] == Shape::kFacingUp};
  }

  // Shares each triangle evenly among the tiles that it overlaps.
  std::vector<TileLoad> Loads() const {
    const GridLayout& layout = grid_.layout;
    std::vector<TileLoad> loads(layout.tiles.size());
    std::vector<uint32_t> tiles;
    const auto note = [&](uint32_t tile, const Footprint&) { tiles.push_back(tile); };
    ForEachCover(mesh_, survey_, [&](uint32_t id, const Corners& t) {
      const Footprint whole = layout.FootprintOf(t);
      tiles.clear();
      if (whole.IsInOneLineOfTiles()) {
        layout.ForEachTile(whole, note);
      } else {
        OutlineOf(id, t).ForEachTile(note);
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

  // False if that takes more than `max_sketches`.
  bool DrawAll(size_t max_sketches) {
    used_ = grid_.layout.void_cell() + 1;
    grid_.sketches = {};
    grid_.sketches = LargeArray<Sketch>(std::max<size_t>(max_sketches, used_));
    cursors_ = LargeArray<Cursor>(used_);
    for (uint32_t cell = 0; cell < used_; ++cell) cursors_[cell].sketch = cell;
    ForEachCover(mesh_, survey_, [&](uint32_t id, const Corners& corners) {
      if (used_ <= grid_.sketches.size() && !team_.cancelled()) Draw(id, corners);
    });
    if (used_ > grid_.sketches.size()) return false;
    grid_.sketches.Shrink(used_);
    return true;
  }

  void Draw(uint32_t id, const Corners& t) {
    const Box box = Box::Around(t);
    const int low = grid_.levels.Of(box.low[2]), high = grid_.levels.Of(box.high[2]);
    const Outline outline = OutlineOf(id, t);
    outline.ForEachTile([&](uint32_t tile, const Footprint& part) {
      const Pen pen(outline, grid_.layout.tiles[tile], part, low, high);
      pen.ForEachCell([&](uint32_t cell, Float4 c) {
        Cursor& cursor = cursors_[cell];
        if (cursor.entries == kMaxCellEntries) [[unlikely]] {
          // Its further sketches stay behind, unused.
          grid_.sketches[cell] = Sketch::Crowded();
        } else if (cursor.lane < kSketchLanes || Continue(cursor)) {
          Sketch& sketch = grid_.sketches[cursor.sketch];
          sketch.ids[cursor.lane] = id;
          pen.Draw(c, cursor.lane++, sketch);
          ++cursor.entries;
        }
      });
    });
  }

  // Moves a full sketch's last triangle on to a new one, if there is room.
  bool Continue(Cursor& cursor) {
    if (++used_ > grid_.sketches.size()) return false;
    Sketch& full = grid_.sketches[cursor.sketch];
    cursor.sketch = used_ - 1;
    cursor.lane = 1;
    Sketch& next = grid_.sketches[cursor.sketch];
    for (size_t i = 0; i < full.edges.size(); ++i) {
      next.edges[i].slopes[0] = std::exchange(full.edges[i].slopes.back(), 0);
      next.edges[i].c[0] = std::exchange(full.edges[i].c.back(), 0);
    }
    next.ids[0] = std::exchange(full.ids.back(), Sketch::kLinkBit | cursor.sketch);
    return true;
  }

  const Mesh& mesh_;
  const Survey& survey_;
  const BuildTeam& team_;
  SketchGrid grid_;
  LargeArray<Cursor> cursors_;
  // How many sketches are wanted so far.
  uint32_t used_ = 0;
};

}  // namespace

SketchGrid BuildSketchGrid(const Mesh& mesh, const Survey& survey, const GridLayout& tiles,
                           size_t max_bytes, const BuildTeam& team) {
  return SketchGridBuilder(mesh, survey, tiles, team).Build(max_bytes);
}

}  // namespace trihit
