// A block's scores against the exact test, on grids far finer than a test's mesh would get.

#include "server/index/grid/edge_quantizer.h"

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

// One triangle, drawn in tiles that are all cut alike.
class QuantizedTriangle {
 public:
  QuantizedTriangle(const GridLayout& layout, const Tile& tile, const Corners& t)
      : layout_(layout), tile_(tile) {
    const TriangleSetup setup(layout, t, Facing(t) > 0);
    setup.ForEachTile([&](uint32_t index, const Footprint& part) {
      const EdgeQuantizer quantizer(setup, tile, part, kLow, kHigh);
      quantizer.ForEachCell([&](uint32_t cell, Float4 c) {
        quantizer.Write(c, 0, blocks_[{index, cell}]);
      });
    });
  }

  // The least score, or 0 in a cell that lacks the triangle.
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
    for (const EdgeBlock::Edges& edge : edges) {
      const int score =
          static_cast<int8_t>(edge.slopes[0]) * static_cast<uint8_t>(x >> tile_.shift_x()) +
          (edge.slopes[0] >> 8) * static_cast<uint8_t>(y >> tile_.shift_y()) + edge.c[0];
      EXPECT_EQ(score, static_cast<int16_t>(score));
      least = std::min(least, score);
    }
    return least;
  }

 private:
  const GridLayout& layout_;
  Tile tile_;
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

TEST_P(QuantizedEdges, NeverScoresAPointOnTheWrongSide) {
  int sure = 0;
  for (int round = 0; round < 300; ++round) {
    const GridLayout layout{Axis(), Axis(), GetParam()};
    const uint32_t shift_x = random.Below(kTileBits + 1);
    const Tile tile(0, shift_x, random.Below(kTileBits + 1));
    // In the far corner, where the position_error is widest.
    const Vec3 centre = {layout.x.origin + (steps - 100) / layout.x.steps_per_unit,
                         layout.y.origin + (steps - 100) / layout.y.steps_per_unit, 0};
    const double size = std::pow(2, random.Between(-2, 6));
    const Corners t = {Near(layout, centre, size), Near(layout, centre, size),
                       Near(layout, centre, size)};
    if (Facing(t) == 0) continue;
    const QuantizedTriangle quantized(layout, tile, t);
    const std::array corners = {t.a, t.b, t.c, t.a};
    for (int i = 0; i < 300; ++i) {
      const Vec3 &m = corners[i % 3], &n = corners[i % 3 + 1];
      const auto share = static_cast<float>(random.Between(0, 1));
      const Vec3 p = Near(layout, {m.x + (n.x - m.x) * share, m.y + (n.y - m.y) * share, 0},
                          std::pow(2, random.Between(-12, 4)));
      const int score = quantized.EdgeFunction(p);
      ASSERT_TRUE(ContainsFromAbove(t, p) ? score > 0 : score <= kMaxEdgeError)
          << "round " << round << ", point " << i << " scores " << score;
      sure += score > kMaxEdgeError ? 1 : 0;
    }
  }
  EXPECT_GT(sure, 50);
}

INSTANTIATE_TEST_SUITE_P(Tiles, QuantizedEdges, ::testing::Values(4, 100, 4096, 65536));

}  // namespace
}  // namespace trihit::testing
