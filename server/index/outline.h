// A triangle on a grid, and the cells that it overlaps.
//
// This allows for the blur with which a kernel places a point. What that has to spare covers the
// roundings here and in Pen, which are in double.

#ifndef TRIHIT_SERVER_INDEX_OUTLINE_H_
#define TRIHIT_SERVER_INDEX_OUTLINE_H_

#include <algorithm>
#include <array>
#include <cmath>

#include "server/index/grid_layout.h"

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

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_OUTLINE_H_
