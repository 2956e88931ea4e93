// A triangle on a grid: which cells it overlaps, and its edges in each one's Sketch.
//
// Both allow for the blur with which a kernel places a point. What that has to spare covers the
// roundings here, which are in double.

#ifndef TRIHIT_SERVER_INDEX_OUTLINE_H_
#define TRIHIT_SERVER_INDEX_OUTLINE_H_

#include <algorithm>
#include <array>
#include <cmath>

#include "server/index/grid_layout.h"
#include "server/index/sketch.h"

namespace trihit {

class Outline {
 public:
  // In steps. On the triangle's side of it, a x + b y + c is 0 or more.
  struct Edge {
    double a, b, c;
  };

  Outline(const GridLayout& layout, const Corners& t, bool faces_up)
      : layout_(layout), footprint_(layout.FootprintOf(t)) {
    const double side = faces_up ? 1 : -1;
    const auto edge = [&](const Vec3& m, const Vec3& n) {
      // From the floats, so that the direction is accurate however short the edge.
      const double a = (double{m.y} - n.y) * layout.y.steps_per_unit * side;
      const double b = (double{n.x} - m.x) * layout.x.steps_per_unit * side;
      return Edge{a, b, -(a * layout.x.TrueSteps(m.x) + b * layout.y.TrueSteps(m.y))};
    };
    edges_ = {edge(t.a, t.b), edge(t.b, t.c), edge(t.c, t.a)};
  }

  const GridLayout& layout() const { return layout_; }
  const Footprint& footprint() const { return footprint_; }
  const std::array<Edge, 3>& edges() const { return edges_; }

  // In square steps, roughly.
  float Area() const {
    return static_cast<float>(std::abs(edges_[0].a * edges_[1].b - edges_[0].b * edges_[1].a) / 2);
  }

  // Calls visit(tile's index, the part of the footprint in that tile) for each that it may overlap.
  template <typename Visit>
  void ForEachTile(const Visit& visit) const {
    layout_.ForEachTile(footprint_, [&](uint32_t index, const Footprint& part) {
      if (MayOverlap(part)) visit(index, part);
    });
  }

  // Calls visit(x, y) with the first steps of each cell in `part` of `tile` that it may overlap.
  template <typename Visit>
  void ForEachCell(const Tile& tile, const Footprint& part, const Visit& visit) const {
    const uint32_t width = 1U << tile.shift_x();
    const uint32_t depth = 1U << tile.shift_y();
    for (uint32_t y = part.low_y & -depth; y <= part.high_y; y += depth) {
      for (uint32_t x = part.low_x & -width; x <= part.high_x; x += width) {
        if (MayOverlap({x, y, x + width - 1, y + depth - 1})) visit(x, y);
      }
    }
  }

 private:
  // False if all of `part` is outside one edge.
  bool MayOverlap(const Footprint& part) const {
    const double low_x = part.low_x - layout_.x.blur(), high_x = part.high_x + 1 + layout_.x.blur();
    const double low_y = part.low_y - layout_.y.blur(), high_y = part.high_y + 1 + layout_.y.blur();
    const auto best = [&](const Edge& e) {
      return std::max(e.a * low_x, e.a * high_x) + std::max(e.b * low_y, e.b * high_y) + e.c;
    };
    return std::min(std::min(best(edges_[0]), best(edges_[1])), best(edges_[2])) >= 0;
  }

  const GridLayout& layout_;
  Footprint footprint_;
  std::array<Edge, 3> edges_;
};

// Draws one triangle's edges in the cells of one tile.
//
// An edge is scaled so that where exactly a point lies within its position moves the true score by
// at most kPlay. Rounding a and b moves it by at most 64 each. c is raised by these three, and then
// rounded up by at most 128. So a score is too high, by at most 2 (kPlay + 128) + 128.
class Pen {
 public:
  Pen(const Outline& outline, const Tile& tile) {
    // A position's size, in steps.
    const double unit_x = (1 << tile.shift_x()) / double{1 << kPositionBits};
    const double unit_y = (1 << tile.shift_y()) / double{1 << kPositionBits};
    const double play_x = unit_x / 2 + outline.layout().x.blur();
    const double play_y = unit_y / 2 + outline.layout().y.blur();
    for (size_t i = 0; i < strokes_.size(); ++i) {
      const auto [a, b, c] = outline.edges()[i];
      const double scale = kPlay / (std::abs(a) * play_x + std::abs(b) * play_y);
      const double true_a = a * unit_x * scale, true_b = b * unit_y * scale;
      const int8_t whole_a = RoundDown(true_a + 0.5), whole_b = RoundDown(true_b + 0.5);
      const double error = kPlay + 128 * (std::abs(true_a - whole_a) + std::abs(true_b - whole_b));
      // The middle of position 0 is 128.5 positions from the cell's start.
      const double offset = c * scale + 128.5 * (true_a + true_b) + error;
      strokes_[i] = {whole_a, whole_b, {a * scale / 128, b * scale / 128, offset / 128 + 1}};
    }
  }

  // For the cell that starts at these steps.
  void DrawEdges(uint32_t x, uint32_t y, uint32_t lane, Sketch& sketch) const {
    for (size_t i = 0; i < strokes_.size(); ++i) {
      const auto& [a, b, c] = strokes_[i];
      sketch.edges[i].a[lane] = a;
      sketch.edges[i].b[lane] = b;
      // |a| + |b| is at most 2 kPlay + 1, so at either limit the whole cell still scores one sign.
      sketch.edges[i].c[lane] =
          RoundDown(std::min(std::max(c.a * x + c.b * y + c.c, -127.0), 127.0));
    }
  }

 private:
  static constexpr double kPlay = 62;
  static_assert(2 * (kPlay + 128) + 128 < kSureScore && kOffsetBits == 7 && kPositionBits == 8);

  struct Stroke {
    int8_t a, b;
    // A Sketch's c, by where its cell starts.
    Outline::Edge c;
  };

  // Quicker than std::floor where there is no SSE4.
  static int8_t RoundDown(double value) {
    return static_cast<int8_t>(static_cast<int>(value + 128) - 128);
  }

  std::array<Stroke, 3> strokes_;
};

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_OUTLINE_H_
