// A filter gives the answers of a mesh that has only the visible triangles, for about as much work.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "proto/model/query_kind.h"
#include "server/engine/prepared_query.h"
#include "server/geometry/frame.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

constexpr uint32_t kSquaresASide = 16;
constexpr uint32_t kSquares = kSquaresASide * kSquaresASide;

// Two storeys of steep hills, whose groups are squares or are dealt at random.
Mesh Hills(bool compact) {
  Mesh mesh;
  AddGroup(mesh, Terrain(65, 1), "");
  AddGroup(mesh, Transformed(Terrain(65, 2), 1, 0.4F), "");
  for (Vec3& v : mesh.vertices) v.y += 3 * std::sin(v.x / 2) * std::max(std::sin(v.z / 9), 0.0F);
  mesh.group_names.clear();
  for (uint32_t i = 0; i < kSquares; ++i) mesh.group_names.push_back(std::to_string(i));
  Random random(1);
  const auto square = [](float at) {
    return static_cast<uint32_t>(std::clamp(at, 0.0F, 63.0F) / 4);
  };
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Vec3& v = mesh.vertices[mesh.triangles[i][0]];
    mesh.groups[i] = compact ? square(v.z) * kSquaresASide + square(v.x) : random.Below(kSquares);
  }
  return mesh;
}

// Each hidden triangle loses its area, so the others keep their indices.
Mesh OnlyVisible(Mesh mesh, const Filter& filter) {
  const Frame frame(mesh.up_axis);
  const SlopeLimit slope(filter.max_slope_degrees);
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto corner = [&](int k) { return frame.In(mesh.vertices[mesh.triangles[i][k]]); };
    const std::string& group = mesh.group_names[mesh.groups[i]];
    if ((!filter.only_groups.empty() && std::ranges::count(filter.only_groups, group) == 0) ||
        std::ranges::count(filter.skip_groups, group) > 0 ||
        !slope.Allows({corner(0), corner(1), corner(2)}))
      mesh.triangles[i] = {0, 0, 0};
  }
  return mesh;
}

std::vector<std::string> SomeSquares(size_t count, Random& random) {
  std::vector<std::string> names(count);
  for (std::string& name : names) name = std::to_string(random.Below(kSquares));
  return names;
}

struct HillQueries {
  explicit HillQueries(const Mesh& mesh) {
    Random random(2);
    for (int i = 0; i < 256; ++i) {
      const Vec3 p = random.Around(mesh.vertices[random.Below(mesh.vertices.size())], 1);
      points.push_back(p);
      from_above.push_back({p.x, p.z});
      segments.push_back({p, random.Around(p, 8)});
    }
  }

  std::vector<Query> With(const Filter& filter) const {
    return {{Locate{from_above}, filter},  {Locate{from_above, Algorithm::kBarycentric}, filter},
            {Thick{points, 0.5F}, filter}, {Nearest{points}, filter},
            {Ground{points, 1}, filter},   {Ground{points, 1}, filter, {}, /*max_hits=*/3},
            {Raycast{segments}, filter},   {Sweep{segments, 0.3F}, filter}};
  }

  std::vector<Vec3> points;
  std::vector<Vec2> from_above;
  std::vector<Segment> segments;
};

// There are more filters than a thread keeps, and each comes twice.
TEST(Filtering, GivesTheBitsOfAMeshOfTheVisibleTriangles) {
  for (const bool compact : {true, false}) {
    const Engine engine = *Engine::Create(Hills(compact));
    const HillQueries queries(engine.mesh());
    Random random(3);
    std::vector<Filter> filters = {{.max_slope_degrees = 10}, {.max_slope_degrees = 45}};
    for (const size_t count : {1, 3, 8, 30, 200, 900}) {
      filters.push_back({.only_groups = SomeSquares(count, random)});
      filters.push_back({.skip_groups = SomeSquares(count, random)});
      filters.push_back({SomeSquares(2 * count, random), SomeSquares(count, random), 30});
    }
    ASSERT_GT(filters.size(), 16);
    std::vector<Result> nearest;
    for (const Filter& filter : filters) {
      const Engine visible = *Engine::Create(OnlyVisible(engine.mesh(), filter));
      for (const Query& query : queries.With(filter)) {
        Query plain = query;
        plain.filter = {};
        const Result expected = *visible.Run(plain);
        const size_t hits = EntriesPerItem(query.max_hits);
        for (const size_t count : {256, 4}) {
          ASSERT_TRUE(BitsOfEntries(*engine.Run(SliceItems(query, 0, count)), 0, count * hits) ==
                      BitsOfEntries(expected, 0, count * hits))
              << KindName(KindOf(query)) << ", filter " << nearest.size();
        }
      }
      nearest.push_back(*visible.Run({Nearest{queries.points}}));
    }
    for (size_t i = 0; i < filters.size(); ++i)
      EXPECT_EQ(engine.Run({Nearest{queries.points}, filters[i]})->outcomes, nearest[i].outcomes);
  }
}

int64_t WorkOf(const IndexedMesh& mesh, const Query& query) {
  Result result;
  return PreparedQuery::Create(mesh, query)
      ->Answer(0, ItemCount(query), ShapeResult(query, result));
}

TEST(Filtering, CostsAboutAsMuchAsAMeshOfTheVisibleTriangles) {
  const auto mesh = *IndexedMesh::Build(Hills(/*compact=*/true));
  const HillQueries queries(mesh->mesh());
  for (const Filter& filter : {Filter{.only_groups = {"120"}}, Filter{.max_slope_degrees = 20},
                               Filter{.only_groups = {"0", "31", "130", "255"}}}) {
    const auto visible = *IndexedMesh::Build(OnlyVisible(mesh->mesh(), filter));
    EXPECT_LE(WorkOf(*mesh, {Nearest{queries.points}, filter}),
              4 * WorkOf(*visible, {Nearest{queries.points}}));
  }
}

// The quick tests of a slope must leave these to the exact one.
TEST(Filtering, DecidesSlopesWithinAFewFloatsOfTheLimit) {
  for (const float degrees : {0.01F, 1.0F, 30.0F, 45.0F, 60.0F, 89.0F}) {
    Mesh ramps = {.group_names = {"ramps"}};
    std::vector<Vec3> points;
    std::vector<Vec2> from_above;
    auto rise = static_cast<float>(std::tan((degrees + kSpareDegrees) * std::numbers::pi / 180));
    for (int i = 0; i < 20; ++i) rise = std::nextafter(rise, 0.0F);
    for (uint32_t i = 0; i < 40; ++i, rise = std::nextafter(rise, INFINITY)) {
      const auto z = static_cast<float>(2 * i);
      ramps.vertices.insert(ramps.vertices.end(), {{0, 0, z}, {0, 0, z + 1}, {1, rise, z}});
      ramps.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
      ramps.groups.push_back(0);
      points.push_back({0.25F, rise / 4, z + 0.25F});
      from_above.push_back({0.25F, z + 0.25F});
    }
    const Filter filter = {.max_slope_degrees = degrees};
    const std::vector<Outcome> expected =
        Engine::Create(OnlyVisible(ramps, filter))->Run({Ground{points, 1}})->outcomes;
    ASSERT_TRUE(expected.front().is_hit() && expected.back().is_miss()) << degrees;
    const Engine engine = *Engine::Create(ramps);
    EXPECT_EQ(engine.Run({Ground{points, 1}, filter})->outcomes, expected) << degrees;
    EXPECT_EQ(engine.Run({Locate{from_above, Algorithm::kDotProduct}, filter})->outcomes, expected);
    EXPECT_EQ(engine.Run({Nearest{points, 0.1F}, filter})->outcomes, expected) << degrees;
  }
}

}  // namespace
}  // namespace trihit::testing
