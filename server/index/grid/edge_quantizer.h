// Quantizes one triangle's edge functions for the cells of one tile. Each vector has a lane for
// each edge.

#pragma once

#include <array>
#include <bit>

#include "server/index/grid/edge_block.h"
#include "server/index/grid/triangle_setup.h"

namespace trihit {

class EdgeQuantizer {
 public:
  // Each edge function is scaled so that quantizing the point to 8 bits changes its value by at
  // most this.
  static constexpr float kQuantizationError = 59;
  // `part` is the triangle's footprint in the tile. Each edge carries one of the `levels`.
  EdgeQuantizer(const TriangleSetup& setup, const Tile& tile, const Footprint& part, Int4 levels)
      : first_cell_(tile.Cell(part.low_x, part.low_y)),
        cells_in_row_(kTileSteps >> tile.shift_x()),
        columns_((part.high_x >> tile.shift_x()) - (part.low_x >> tile.shift_x()) + 1),
        rows_((part.high_y >> tile.shift_y()) - (part.low_y >> tile.shift_y()) + 1),
        levels_(levels) {
    // These lengths are in steps.
    const uint32_t width = 1U << tile.shift_x(), depth = 1U << tile.shift_y();
    const float unit_x = static_cast<float>(width) / kPositions;
    const float unit_y = static_cast<float>(depth) / kPositions;
    const auto uncertainty_x = static_cast<float>(unit_x / 2 + setup.layout().x.position_error());
    const auto uncertainty_y = static_cast<float>(unit_y / 2 + setup.layout().y.position_error());

    const auto each = [&](const auto& of) {
      const auto lane = [&](size_t i) { return static_cast<float>(of(setup.edges()[i])); };
      return Float4{lane(0), lane(1), lane(2), lane(2)};
    };
    const Float4 normal_x = each([](const TriangleSetup::Edge& edge) { return edge.a; });
    const Float4 normal_y = each([](const TriangleSetup::Edge& edge) { return edge.b; });
    const Float4 at_start = each([&](const TriangleSetup::Edge& edge) {
      return edge.At(part.low_x & -width, part.low_y & -depth);
    });

    const Float4 scale =
        kQuantizationError / (Size(normal_x) * uncertainty_x + Size(normal_y) * uncertainty_y);
    const Float4 true_a = normal_x * unit_x * scale, true_b = normal_y * unit_y * scale;
    const Int4 whole_a = RoundDown(true_a + 0.5F), whole_b = RoundDown(true_b + 0.5F);
    const auto a = __builtin_convertvector(whole_a, Float4);
    const auto b = __builtin_convertvector(whole_b, Float4);
    const Float4 to_middle = kPositions / 2 * (true_a + true_b) - kMiddle * (a + b);
    const Float4 error =
        kQuantizationError + kRoundingError + kMiddle * (Size(true_a - a) + Size(true_b - b));
    slopes_ = whole_b * 256 + (whole_a & 255);
    first_c_ = at_start * scale + (to_middle + error);
    c_per_column_ = true_a * kPositions;
    c_per_row_ = true_b * kPositions;
    least_c_ = -(kPositions - 1) * (Greater(a, Float4{}) + Greater(b, Float4{}));
    most_c_ = kMaxEdgeError - (kPositions - 1) * (Lesser(a, Float4{}) + Lesser(b, Float4{}));
  }

  // Calls visit(cell, c) for each cell that the triangle may overlap.
  template <typename Visit>
  void ForEachCell(const Visit& visit) const {
    for (uint32_t row = 0; row < rows_; ++row) {
      const Float4 row_c = first_c_ + static_cast<float>(row) * c_per_row_;
      for (uint32_t column = 0; column < columns_; ++column) {
        const Float4 c = row_c + static_cast<float>(column) * c_per_column_;
        const auto outside = std::bit_cast<std::array<uint64_t, 2>>(c < least_c_);
        if ((outside[0] | outside[1]) == 0) visit(first_cell_ + row * cells_in_row_ + column, c);
      }
    }
  }

  void Write(Float4 c, uint32_t lane, EdgeBlock& block) const {
    const Int4 above = RoundDown(Lesser(c, most_c_)) + 1;
    const Int4 carrying = above + ((levels_ - above) & HeightLevels::kLast);
    for (size_t i = 0; i < block.edges.size(); ++i) {
      block.edges[i].slopes[lane] = static_cast<int16_t>(slopes_[i]);
      block.edges[i].c[lane] = static_cast<int16_t>(carrying[i]);
    }
  }

 private:
  static constexpr float kPositions = 1 << kPositionBits;
  // Rounding a and b to integers moves each by at most a half. That is measured from the middle of
  // the cell, so together they change the value by at most kMiddle.
  static constexpr float kMiddle = (kPositions - 1) / 2;
  // The value changes by under 2^21 across a tile. So wherever c is not clamped, its terms are
  // under 2^22, and each of their sixteen roundings to float is under a quarter.
  static constexpr float kRoundingError = 4;
  // c is raised by the sum of the three errors, so the value is never too low, and is too high by
  // at most twice that. Rounding c up to an integer that ends in a level adds at most 128.
  static_assert(2 * (kQuantizationError + kMiddle + kRoundingError) + 128 < kMaxEdgeError);
  // |a| + |b| is at most 2 kQuantizationError + 1, so with c clamped every value fits 16 bits.
  static_assert((2 * kQuantizationError + 1) * kPositions + kMaxEdgeError + 128 <= INT16_MAX);

  static Float4 Size(Float4 values) { return Greater(values, -values); }

  static Int4 RoundDown(Float4 values) {
    const auto toward_zero = __builtin_convertvector(values, Int4);
    // A comparison that holds gives -1.
    return toward_zero + (__builtin_convertvector(toward_zero, Float4) > values);
  }

  uint32_t first_cell_, cells_in_row_, columns_, rows_;
  Int4 levels_;
  Int4 slopes_;
  Float4 first_c_, c_per_column_, c_per_row_;
  // The whole cell is outside the edge if c is below the first, and surely inside from the second
  // on.
  Float4 least_c_, most_c_;
};

}  // namespace trihit
