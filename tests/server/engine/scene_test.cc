// Scenes against their flattened meshes, and several hits against single ones.

#include <gmock/gmock.h>

#include <cmath>

#include "proto/model/query_kind.h"
#include "server/engine/prepared_query.h"
#include "server/search/simd_target.h"
#include "tests/server/engine/awkward.h"
#include "tests/server/engine/flattened.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Quaternion AnyRotation(Random& random) {
  return {random.Within(1), random.Within(1), random.Within(1), random.Within(1)};
}

// The instances overlap, so that many answers are close or tied. None leaves the mesh's own range.
std::vector<Transform> AwkwardTransforms(const MeshInfo& info, Random& random) {
  const auto [x, y, z] = info.bounds_max;
  const float size = std::min(std::max({std::abs(x), std::abs(y), std::abs(z)}) / 16, 1e7F);
  const auto place = [&](const Quaternion& rotation, const Vec3& scale) {
    return Transform::FromParts(random.Around({}, size), rotation, scale);
  };
  Transform sheared = place({}, {0.25F, 0.25F, 0.25F});
  sheared.rows[1] = 0.3F;
  sheared.rows[6] = -0.2F;
  return {place(AnyRotation(random), {0.5F, 0.5F, 0.5F}),
          Transform(),
          place({}, {1, 1, 1}),
          Transform(),
          Transform::FromParts({}, {0, 1, 0, 1}),
          place(AnyRotation(random), {0.4F, 1e-6F, 0.1F}),
          place({1, 0, 0, 1}, {1, 0, 1}),
          place(AnyRotation(random), {1e-9F, 1e-9F, 1e-9F}),
          sheared};
}

// Every kind, around the triangles of `mesh`.
class SceneQueries {
 public:
  SceneQueries(const Mesh& mesh, size_t count, uint64_t seed)
      : awkward_(mesh, count, seed), all(awkward_.all()) {
    const auto& raycast =
        *std::ranges::find(all, Kind::kRaycast, [](const Query& query) { return KindOf(query); });
    const std::span<const Segment> segments = std::get<Raycast>(raycast.kind).segments;
    const float size =
        std::get<Thick>(
            std::ranges::find(all, Kind::kThick, [](const Query& query) { return KindOf(query); })
                ->kind)
            .half_thickness;
    const Details details = {true, true, true, true};
    all.push_back({Sweep{segments, size}, {}, {true, true, true, true, true}});
    all.push_back({Sweep{segments, size / 4, {size, 2 * size, 0}}, {.max_slope_degrees = 60}});
    all.push_back({Move{segments.first(count / 4), size, 4 * size, size}, {}, details});
    std::erase_if(all, [](const Query& query) {
      return KindOf(query) == Kind::kRaycast && std::get<Raycast>(query.kind).any_hit;
    });
  }

 private:
  AwkwardQueries awkward_;

 public:
  std::vector<Query> all;
};

class AwkwardScene : public ::testing::TestWithParam<std::string> {
 protected:
  ~AwkwardScene() override { LimitSimd(SimdLevel::kAvx512); }

  // --gtest_random_seed=N --gtest_shuffle tries other input. An even seed has Z up.
  const uint64_t seed =
      GetParam().size() +
      (GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0);
};

TEST_P(AwkwardScene, AnswersAsItsFlattenedMeshOnEverySimdTarget) {
  Random random(seed);
  const SceneEngine::Meshes meshes = {
      {"first", *Engine::Create(AwkwardMesh(GetParam(), seed))},
      {"second", *Engine::Create(AwkwardMesh(GetParam(), seed + 2))}};
  const Scene scene = {{{"first", AwkwardTransforms(meshes.at("first").info(), random)},
                        {"second", {}},
                        {"second"}}};
  SceneEngine placed(meshes);
  ASSERT_EQ(placed.Place(scene).ToString(), "OK");
  const Flattened flattened(scene, meshes);
  const Engine flat = *Engine::Create(flattened.mesh());

  const SceneQueries queries(flat.mesh(), 32, seed);
  for (Query query : queries.all) {
    if (random.Below(2) == 0) query.filter.skip_instances = {1, 9, random.Below(10)};
    if (random.Below(3) == 0 && KindOf(query) != Kind::kMove) query.max_hits = 3;
    const std::string expected =
        BitsOfEntries(*flat.Run(flattened.Translate(query)), 0, EntryCount(query));
    for (const SimdLevel level :
         {SimdLevel::kScalar, SimdLevel::kSse4, SimdLevel::kAvx2, SimdLevel::kAvx512}) {
      LimitSimd(level);
      ASSERT_TRUE(BitsOfEntries(flattened.Translate(*placed.Run(query)), 0, EntryCount(query)) ==
                  expected)
          << KindName(KindOf(query)) << " with max_hits " << query.max_hits << " on "
          << SimdTargetName() << ", seed " << seed;
    }
  }
}

TEST_P(AwkwardScene, GivesAsEachLaterHitTheAnswerWithTheEarlierOnesHidden) {
  const Mesh grouped = AwkwardMesh(GetParam(), seed);
  Mesh split = grouped;
  split.group_names.clear();
  for (uint32_t i = 0; i < split.triangles.size(); ++i) {
    split.groups[i] = i;
    split.group_names.push_back(std::to_string(i));
  }
  const Engine solids = *Engine::Create(grouped), triangles = *Engine::Create(split);
  const SceneQueries queries(grouped, 16, seed);
  int later_hits = 0;
  for (Query query : queries.all) {
    if (KindOf(query) == Kind::kMove) continue;
    const Engine& engine = KindOf(query) == Kind::kInside ? solids : triangles;
    query.filter = {.max_slope_degrees = query.filter.max_slope_degrees};
    query.details.groups = true;
    query.max_hits = 4;
    const Result several = *engine.Run(query);
    for (size_t item = 0; item < ItemCount(query); ++item) {
      Query single = SliceItems(query, item, 1);
      single.max_hits = 1;
      for (size_t entry = 4 * item; entry < 4 * item + 4; ++entry) {
        ASSERT_TRUE(BitsOfEntries(*engine.Run(single), 0, 1) == BitsOfEntries(several, entry, 1))
            << KindName(KindOf(query)) << ", entry " << entry << ", seed " << seed;
        if (!several.outcomes[entry].is_hit()) continue;
        single.filter.skip_groups.push_back(engine.info().groups[several.groups[entry]].name);
        later_hits += entry % 4 != 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(later_hits, 100);
}

INSTANTIATE_TEST_SUITE_P(Engine, AwkwardScene, ::testing::ValuesIn(AwkwardMeshNames()),
                         [](const auto& test) { return test.param; });

SceneEngine::Meshes Crates() { return {{"crate", *Engine::Create(Box({0, 0, 0}, {1, 1, 1}))}}; }

TEST(SceneEngine, FindsEachOfManyInstancesWithLittleWorkAlthoughOneIsParkedFarAway) {
  const auto crate = *IndexedMesh::Build(Box({0, 0, 0}, {1, 1, 1}));
  std::vector<Transform> transforms = {Transform::FromParts({9e8F, 0, 0})};
  std::vector<Vec3> points;
  for (int row = 0; row < 50; ++row) {
    for (int column = 0; column < 60; ++column) {
      const Vec3 corner = {2.0F * row + 2, 0, 2.0F * column};
      transforms.push_back(Transform::FromParts(corner));
      points.push_back({corner.x + 0.5F, 1.25F, corner.z + 0.25F});
    }
  }
  const auto placement = *IndexedPlacement::Build(*crate, transforms);
  const auto scene = *IndexedScene::Build({{"crate", crate.get(), placement}});
  EXPECT_LE(placement->bytes() + scene->bytes(), IndexedPlacement::PeakBytes(transforms.size()));
  for (const Query& query : std::vector<Query>{{Ground{points, 0}}, {Nearest{points}}}) {
    Result result;
    ASSERT_LE(PreparedQuery::Create(*scene, query)
                  ->Answer(0, points.size(), ShapeResult(query, result, true)),
              60 * std::ssize(points));
    for (int i = 0; i < std::ssize(points); ++i) ASSERT_EQ(result.instances[i], i + 1);
  }
}

TEST(SceneEngine, HitsATriangleThatGetsItsAreaFromRounding) {
  const Mesh line = {.vertices = {{0, 0, 0}, {1, 0, 1}, {3, 0, 3}}, .triangles = {{0, 1, 2}}};
  const Transform stretch = Transform::FromParts({0.1F, 0, 0.7F}, {}, {0.3F, 1, 0.7F});
  SceneEngine engine({{"line", *Engine::Create(line)}});
  ASSERT_TRUE(engine.Place({{{"line", {Transform(), stretch}}}}).ok());
  const std::vector<Vec3> points = {{0, 0, 0}};
  EXPECT_THAT(engine.Run({Nearest{points}})->instances, ElementsAre(1));
}

TEST(SceneEngine, AnswersForAMatrixWhoseEntriesWouldOverflowABox) {
  const Mesh flat = {.vertices = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, .triangles = {{0, 1, 2}}};
  SceneEngine engine({{"flat", *Engine::Create(flat)}});
  ASSERT_TRUE(
      engine.Place({{{"flat", {Transform::FromParts({0, 5, 0}, {}, {1, 3e38F, 1})}}}}).ok());
  const std::vector<Segment> down = {{{0.25F, 9, 0.25F}, {0.25F, 0, 0.25F}}};
  EXPECT_THAT(engine.Run({Raycast{down}})->distances, ElementsAre(4));
}

TEST(SceneEngine, ACopyKeepsTheSceneAsItStood) {
  SceneEngine now(Crates());
  Scene scene = {{{"crate"}, {"crate", {Transform::FromParts({0, 2, 0})}}}};
  ASSERT_TRUE(now.Place(scene).ok());
  const SceneEngine earlier = now;
  scene.placements[1].transforms[0] = Transform::FromParts({0, 4, 0});
  ASSERT_TRUE(now.Place(scene).ok());
  const std::vector<Vec3> above = {{0.5F, 9, 0.25F}};
  const Query query = {
      .kind = Ground{above, 0}, .filter = {.max_slope_degrees = 45}, .max_hits = 2};
  EXPECT_THAT(earlier.Run(query)->heights, ElementsAre(3, 1));
  EXPECT_THAT(now.Run(query)->heights, ElementsAre(5, 1));
}

TEST(SceneEngine, NamesThePlacementTheInstanceAndTheCureAndKeepsTheOldScene) {
  SceneEngine::Meshes meshes = Crates();
  Mesh z_up = Box({0, 0, 0}, {1, 1, 1});
  z_up.up_axis = UpAxis::kZ;
  meshes.emplace("z", *Engine::Create(z_up));
  SceneEngine engine(meshes);
  const std::vector<Vec3> points = {{0.5F, 0.5F, 0.5F}};
  EXPECT_EQ(engine.Run({Inside{points}}).status().code(), StatusCode::kFailedPrecondition);
  ASSERT_TRUE(engine.Place({{{"crate"}}}).ok());

  const auto refusal = [&](const Placement& placement) {
    return engine.Place({{{"crate"}, placement}}).ToString();
  };
  const auto second = [&](const Transform& transform) {
    return refusal({"crate", {Transform(), transform}});
  };
  EXPECT_THAT(second(Transform::FromParts({}, {}, {-1e-20F, 1e-20F, 1e-20F})),
              AllOf(HasSubstr("INVALID_ARGUMENT: placement 1 (mesh \"crate\"): its instance 1"),
                    HasSubstr("--mirror")));
  // The determinant is -1, which is lost in the rounding of doubles.
  EXPECT_THAT(second({{0x1p23F, 0x1p23F - 1, 0, 0, 0x1p23F - 1, 0x1p23F - 2, 0, 0, 0x1p23F, 0x1p23F,
                       1, 0}}),
              HasSubstr("--mirror"));
  EXPECT_THAT(second(Transform::FromParts({0, NAN, 0})), HasSubstr("NaN"));
  EXPECT_THAT(second(Transform::FromParts({9e8F, 0, 0}, {}, {2e8F, 1, 1})), HasSubstr("beyond"));
  EXPECT_THAT(refusal({"z"}), HasSubstr("--up y"));
  EXPECT_THAT(refusal({"barrel"}), HasSubstr("NOT_FOUND: placement 1 (mesh \"barrel\")"));
  EXPECT_THAT(refusal({.mesh = "crate", .mesh_version = 7}), HasSubstr("ABORTED"));
  EXPECT_THAT(refusal({"crate", std::vector<Transform>(32768)}), HasSubstr("RESOURCE_EXHAUSTED"));
  EXPECT_EQ(engine.Place({}).code(), StatusCode::kInvalidArgument);

  EXPECT_THAT(engine.Run({Inside{points}})->instances, ElementsAre(0));
  EXPECT_THAT(engine.Run({Inside{points}, {.skip_instances = {1}}}).status().message(),
              HasSubstr("instance 1"));
  EXPECT_THAT(engine.Run({Inside{points}, {.only_groups = {"lid"}}}).status().message(),
              HasSubstr("\"lid\""));
}

TEST(AnyHit, StopsEarlyAndDoesNotDependOnTheBatch) {
  Mesh copies = Box({0, 0, 0}, {1, 1, 1});
  for (int i = 0; i < 1200; ++i) copies.triangles.push_back(copies.triangles[i]);
  const auto mesh = *IndexedMesh::Build(copies);
  Random random(1);
  std::vector<Segment> segments(kBatchItems);
  for (Segment& segment : segments)
    segment = {random.Around({0.5F, 0.5F, 0.5F}, 0.4), random.Around({}, 90)};
  const auto work_for = [&](const Query& query, Result& result) {
    return PreparedQuery::Create(*mesh, query)
        ->Answer(0, ItemCount(query), ShapeResult(query, result));
  };
  Result first, any, alone;
  EXPECT_LT(3 * work_for({Raycast{segments, true}}, any), work_for({Raycast{segments}}, first));
  for (size_t i = 0; i < segments.size(); ++i) {
    work_for({Raycast{{&segments[i], 1}, true}}, alone);
    ASSERT_EQ(alone.outcomes[0], any.outcomes[i]);
    ASSERT_EQ(any.outcomes[i].is_hit(), first.outcomes[i].is_hit());
  }
}

}  // namespace
}  // namespace trihit::testing
