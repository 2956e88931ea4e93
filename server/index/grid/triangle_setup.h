// A triangle's edge functions in grid coordinates, and the tiles that it overlaps, as in a
// conservative rasterizer. The overlap test allows for the error with which a kernel places a
// point. The roundings here are in double, and far within the margin of position_error().

#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "server/index/grid/layout.h"

namespace trihit {

class TriangleSetup {
 public:
  // With x and y in steps, a x + b y + c is 0 or more on the triangle's side. |a| + |b| is 1.
  struct Edge {
    double a, b, c;

    double At(double x, double y) const { return a * x + b * y + c; }
  };

  TriangleSetup(const GridLayout& layout, const Corners& t, bool faces_up)
      : layout_(layout), footprint_(layout.FootprintOf(t)) {
    const double side = faces_up ? 1 : -1;
    const auto edge = [&](const Vec3& m, const Vec3& n) {
      // Subtracting the floats first keeps the direction accurate, however short the edge is.
      const double across = (double{m.y} - n.y) * layout.y.steps_per_unit;
      const double along = (double{n.x} - m.x) * layout.x.steps_per_unit;
      const double scale = side / (std::abs(across) + std::abs(along));
      const double a = across * scale, b = along * scale;
      return Edge{a, b, -(a * layout.x.UnroundedSteps(m.x) + b * layout.y.UnroundedSteps(m.y))};
    };
    edges_ = {edge(t.a, t.b), edge(t.b, t.c), edge(t.c, t.a)};
  }

  const GridLayout& layout() const { return layout_; }
  const std::array<Edge, 3>& edges() const { return edges_; }

  // Calls visit(tile's index, the part of the footprint in that tile) for each that it may overlap.
  template <typename Visit>
  void ForEachTile(const Visit& visit) const {
    const bool overlaps_all = footprint_.IsInOneLineOfTiles();
    layout_.ForEachTile(footprint_, [&](uint32_t index, const Footprint& part) {
      if (overlaps_all || MayOverlap(part)) visit(index, part);
    });
  }

 private:
  // Returns false if all of `part` is outside one edge.
  bool MayOverlap(const Footprint& part) const {
    const double low_x = part.low_x - layout_.x.position_error(),
                 high_x = part.high_x + 1 + layout_.x.position_error();
    const double low_y = part.low_y - layout_.y.position_error(),
                 high_y = part.high_y + 1 + layout_.y.position_error();
    return std::ranges::all_of(edges_, [&](const Edge& edge) {
      return edge.At(edge.a > 0 ? high_x : low_x, edge.b > 0 ? high_y : low_y) >= 0;
    });
  }

  const GridLayout& layout_;
  Footprint footprint_;
  std::array<Edge, 3> edges_;
};

}  // namespace trihit
