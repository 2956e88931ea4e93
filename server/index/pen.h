// Draws one triangle's edges in the sketches of one tile.
//
// An edge is scaled so that where exactly a point lies within its position moves the true score by
// at most kPlay. Rounding a and b moves it by under 64 each, from the cell's middle to its sides. c
// is raised by these three, and then by up to 128 more to carry a level. So a score is always too
// high, by less than 2 (kPlay + 128) + 128.

#ifndef TRIHIT_SERVER_INDEX_PEN_H_
#define TRIHIT_SERVER_INDEX_PEN_H_

#include <algorithm>
#include <array>
#include <cmath>

#include "server/index/outline.h"
#include "server/index/sketch.h"

namespace trihit {

class Pen {
 public:
  // The levels are those of the lowest corner and the highest.
  Pen(const Outline& outline, const Tile& tile, int16_t low_level, int16_t high_level) {
    // A position's size, in steps.
    const double unit_x = (1 << tile.shift_x()) / kPositions;
    const double unit_y = (1 << tile.shift_y()) / kPositions;
    const double play_x = unit_x / 2 + outline.layout().x.blur();
    const double play_y = unit_y / 2 + outline.layout().y.blur();
    for (size_t i = 0; i < strokes_.size(); ++i) {
      const Outline::Edge& edge = outline.edges()[i];
      const double scale = kPlay / (std::abs(edge.a) * play_x + std::abs(edge.b) * play_y);
      const double true_a = edge.a * unit_x * scale, true_b = edge.b * unit_y * scale;
      const int a = RoundDown(true_a + 0.5), b = RoundDown(true_b + 0.5);
      const double error = kPlay + kMiddle * (std::abs(true_a - a) + std::abs(true_b - b));
      const double to_middle = kPositions / 2 * (true_a + true_b) - kMiddle * (a + b);
      // Past these limits the whole cell is on one side. |a| + |b| is at most 2 kPlay + 1, so within
      // them every score fits.
      const int rise = kLastPosition * (std::max(a, 0) + std::max(b, 0));
      const int fall = kLastPosition * (std::min(a, 0) + std::min(b, 0));
      strokes_[i] = {static_cast<int16_t>(b * 256 + (a & 255)),
                     {edge.a * scale, edge.b * scale, edge.c * scale + to_middle + error},
                     -128.0 - rise,
                     double{kSureScore} - fall};
    }
    strokes_[Sketch::kLowEdge].level = low_level;
    strokes_[Sketch::kHighEdge].level = high_level;
  }

  // For the cell that starts at these steps.
  void DrawEdges(uint32_t x, uint32_t y, uint32_t lane, Sketch& sketch) const {
    for (size_t i = 0; i < strokes_.size(); ++i) {
      const Stroke& stroke = strokes_[i];
      const double true_c = stroke.c.a * x + stroke.c.b * y + stroke.c.c;
      const int c = RoundDown(std::min(std::max(true_c, stroke.least_c), stroke.most_c)) + 1;
      sketch.edges[i].slopes[lane] = stroke.slopes;
      sketch.edges[i].c[lane] = static_cast<int16_t>(c + ((stroke.level - c) & HeightLevels::kLast));
    }
  }

 private:
  static constexpr double kPositions = 1 << kPositionBits;
  static constexpr int kLastPosition = (1 << kPositionBits) - 1;
  static constexpr double kMiddle = kLastPosition / 2.0;
  static constexpr double kPlay = 62;
  static_assert(2 * (kPlay + 128) + 128 < kSureScore);
  static_assert((2 * kPlay + 1) * kLastPosition + kSureScore + 128 <= INT16_MAX);

  struct Stroke {
    int16_t slopes;
    // A Sketch's c, by where its cell starts.
    Outline::Edge c;
    double least_c, most_c;
    int level = 0;
  };

  // For a value that fits 16 bits. Quicker than std::floor where there is no SSE4.
  static int RoundDown(double value) { return static_cast<int>(value - INT16_MIN) + INT16_MIN; }

  std::array<Stroke, 3> strokes_;
};

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_PEN_H_
