// Locate and Ground where the grid's shortcuts could go wrong: beside edges, and under many floors.

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "server/geometry/frame.h"
#include "server/geometry/vertical_line.h"
#include "server/search/simd_target.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

class Columns : public ::testing::TestWithParam<std::string> {
 protected:
  Columns() { LimitSimd(*ParseSimdLevel(GetParam())); }
  ~Columns() override { LimitSimd(SimdLevel::kAvx512); }
};

TEST_P(Columns, FindTheTriangleThatAPointWasPlantedIn) {
  const Engine engine = *Engine::Create(Terrain(100));
  const Mesh& mesh = engine.mesh();
  Random random(1);
  std::vector<Vec3> points;
  std::vector<Vec2> from_above;
  std::vector<Outcome> expected;
  while (points.size() < 20'000) {
    const uint32_t id = random.Below(mesh.triangles.size());
    const uint32_t first = random.Below(3);
    const auto corner = [&](uint32_t i) {
      return mesh.vertices[mesh.triangles[id][(first + i) % 3]];
    };
    const auto along = static_cast<float>(random.Between(0.1, 0.7));
    const auto inward = static_cast<float>(std::pow(2, random.Between(-12, -2)));
    const auto blend = [&](float Vec3::*axis) {
      return std::lerp(std::lerp(corner(0).*axis, corner(1).*axis, along), corner(2).*axis, inward);
    };
    const Vec3 p = {blend(&Vec3::x), blend(&Vec3::y), blend(&Vec3::z)};
    if (!ContainsFromAbove(CornersOf(mesh, id), Frame(mesh.up_axis).In(p))) continue;
    points.push_back(p);
    from_above.push_back({p.x, p.z});
    expected.push_back(Outcome::Hit(id));
  }
  EXPECT_TRUE(engine.Run({Locate{from_above}})->outcomes == expected);
  EXPECT_TRUE(engine.Run({Ground{points, 0.01F, 0.01F}})->outcomes == expected);
}

// Triangle i lies at heights[i], in a group of its own.
Mesh Tower(const std::vector<float>& heights) {
  Mesh mesh;
  for (const float y : heights) {
    const Mesh floor{.vertices = {{0, y, 0}, {0, y, 4}, {4, y, 0}}, .triangles = {{0, 1, 2}}};
    AddGroup(mesh, floor, std::to_string(mesh.triangles.size()));
  }
  return mesh;
}

// The counts lie around where a cell takes another edge block, and where it overflows.
TEST_P(Columns, FindEachFloorOfATower) {
  Random random(1);
  for (const uint32_t count : {1, 7, 8, 9, 15, 16, 22, 23, 300, 512, 513}) {
    SCOPED_TRACE(count);
    std::vector<float> heights(count);
    std::iota(heights.begin(), heights.end(), 0);
    for (uint32_t i = 1; i < count; ++i) std::swap(heights[i], heights[random.Below(i + 1)]);
    const Engine engine = *Engine::Create(Tower(heights));
    std::vector<Vec3> points;
    std::vector<Outcome> expected;
    for (uint32_t id = 0; id < count; ++id) {
      points.insert(points.end(), {{1, heights[id], 1}, {2, heights[id] + 0.9F, 2}});
      expected.insert(expected.end(), 2, Outcome::Hit(id));
    }
    EXPECT_TRUE(engine.Run({Ground{points, 0}})->outcomes == expected);

    const std::vector<Vec2> inside = {{1, 1}};
    EXPECT_EQ(engine.Run({Locate{inside}})->outcomes[0], Outcome::Hit(0));
    const Filter last = {.only_groups = {std::to_string(count - 1)}};
    EXPECT_EQ(engine.Run({.kind = Locate{inside}, .filter = last})->outcomes[0], expected.back());
    const std::vector<Vec3> above = {{1, 1000, 1}};
    EXPECT_EQ(engine.Run({.kind = Ground{above, 0}, .filter = last})->outcomes[0], expected.back());
  }
}

INSTANTIATE_TEST_SUITE_P(Simd, Columns, ::testing::Values("scalar", "sse4", "avx2", "avx512"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace trihit::testing
