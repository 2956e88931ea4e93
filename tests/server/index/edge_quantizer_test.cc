// Measures quantized edge functions against exact ones, on grids far finer than a test's mesh would
// get.

#include "server/index/grid/edge_quantizer.h"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "server/geometry/orientation.h"
#include "server/geometry/vertical_line.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

constexpr int kLow = 5;
constexpr int kHigh = 126;

// One triangle, in tiles that are all divided alike.
class QuantizedTriangle {
 public:
  QuantizedTriangle(const GridLayout& layout, const Tile& tile, const Corners& t)
      : layout_(layout), tile_(tile), t_(t) {
    const TriangleSetup setup(layout, t, Facing(t) > 0);
    setup.ForEachTile([&](uint32_t index, const Footprint& part) {
      const EdgeQuantizer quantizer(setup, tile, part, Int4{kLow, kHigh, 127});
      quantizer.ForEachCell([&](uint32_t cell, Float4 c) {
        quantizer.Write(c, 0, blocks_[{index, cell}]);
      });
    });
  }

  // Returns the least of the three, or 0 in a cell that lacks the triangle. Checks the error of
  // each.
  int EdgeFunction(const Vec3& p) const {
    const auto fine = [](const GridAxis& axis, float at) {
      return static_cast<uint32_t>((at - axis.origin) * axis.steps_per_unit * 256);
    };
    const uint32_t x = fine(layout_.x, p.x), y = fine(layout_.y, p.y);
    const auto found =
        blocks_.find({layout_.TileAt(x / 256, y / 256), tile_.Cell(x / 256, y / 256)});
    if (found == blocks_.end()) return 0;
    const auto& edges = found->second.edges;
    EXPECT_EQ(edges[EdgeBlock::kLowEdge].c[0] & HeightLevels::kLast, kLow);
    EXPECT_EQ(edges[EdgeBlock::kHighEdge].c[0] & HeightLevels::kLast, kHigh);
    int least = INT16_MAX;
    const std::array corners = {t_.a, t_.b, t_.c, t_.a};
    for (size_t i = 0; i < edges.size(); ++i) {
      const int16_t slopes = edges[i].slopes[0];
      const int value = static_cast<int8_t>(slopes) * static_cast<uint8_t>(x >> tile_.shift_x()) +
                        (slopes >> 8) * static_cast<uint8_t>(y >> tile_.shift_y()) + edges[i].c[0];
      EXPECT_EQ(value, static_cast<int16_t>(value));
      const double error = value - ExactEdgeFunction(corners[i], corners[i + 1], p);
      // Only a value that is surely inside may have been clamped from above.
      EXPECT_TRUE(error < kMaxEdgeError && (error > 0 || value > kMaxEdgeError)) << error;
      least = std::min(least, value);
    }
    return least;
  }

 private:
  // The exact edge function, at the scale that EdgeQuantizer gives it.
  double ExactEdgeFunction(const Vec3& m, const Vec3& n, const Vec3& p) const {
    const mpq_class dx = mpq_class(n.x) - m.x, dy = mpq_class(n.y) - m.y;
    const mpq_class side = dx * (mpq_class(p.y) - m.y) - dy * (mpq_class(p.x) - m.x);
    const auto uncertainty = [](const GridAxis& axis, uint32_t shift) {
      return ((1 << shift) / 512.0 + axis.position_error()) / axis.steps_per_unit;
    };
    return Facing(t_) * side.get_d() * EdgeQuantizer::kQuantizationError /
           (std::abs(dy.get_d()) * uncertainty(layout_.x, tile_.shift_x()) +
            std::abs(dx.get_d()) * uncertainty(layout_.y, tile_.shift_y()));
  }

  const GridLayout& layout_;
  Tile tile_;
  Corners t_;
  std::map<std::pair<uint32_t, uint32_t>, EdgeBlock> blocks_;
};

// The parameter is the number of tiles across.
class QuantizedEdges : public ::testing::TestWithParam<uint32_t> {
 protected:
  GridAxis Axis() {
    return {random.Within(1000), static_cast<float>(random.Between(0.5, 3)), steps};
  }

  // A point that is up to `reach` steps from `centre` on each axis.
  Vec3 Near(const GridLayout& layout, const Vec3& centre, double reach) {
    const float x = centre.x + random.Within(reach / layout.x.steps_per_unit);
    return {x, centre.y + random.Within(reach / layout.y.steps_per_unit), 0};
  }

  const float steps = static_cast<float>(GetParam() * kTileSteps);
  Random random{GetParam()};
};

TEST_P(QuantizedEdges, StayWithinTheirErrorBound) {
  int sure = 0;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const GridLayout layout{Axis(), Axis(), GetParam()};
    const uint32_t shift_x = random.Below(kTileBits + 1);
    const Tile tile(0, shift_x, random.Below(kTileBits + 1));
    // A point's position has the largest error in the far corner.
    const Vec3 centre = {layout.x.origin + (steps - 100) / layout.x.steps_per_unit,
                         layout.y.origin + (steps - 100) / layout.y.steps_per_unit, 0};
    const double size = std::pow(2, random.Between(-2, 6));
    const Corners t = {Near(layout, centre, size), Near(layout, centre, size),
                       Near(layout, centre, size)};
    if (Facing(t) == 0) continue;
    const QuantizedTriangle quantized(layout, tile, t);
    const std::array corners = {t.a, t.b, t.c, t.a};
    for (int i = 0; i < 150; ++i) {
      const Vec3 &m = corners[i % 3], &n = corners[i % 3 + 1];
      const auto fraction = static_cast<float>(random.Between(0, 1));
      const Vec3 p = Near(layout, {m.x + (n.x - m.x) * fraction, m.y + (n.y - m.y) * fraction, 0},
                          std::pow(2, random.Between(-12, 4)));
      const int value = quantized.EdgeFunction(p);
      ASSERT_TRUE(ContainsFromAbove(t, p) ? value > 0 : value <= kMaxEdgeError)
          << "round " << round << ", point " << i << " has " << value;
      sure += value > kMaxEdgeError ? 1 : 0;
    }
  }
  EXPECT_GT(sure, 25);
}

INSTANTIATE_TEST_SUITE_P(Tiles, QuantizedEdges, ::testing::Values(4, 100, 4096, 65536));

}  // namespace
}  // namespace trihit::testing
