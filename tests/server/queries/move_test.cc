// Move's promises on random input, its bits, and its bounds on work and memory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"
#include "server/search/simd_target.h"
#include "tests/server/queries/move_judge.h"
#include "tests/server/queries/roaming.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

using ::testing::IsEmpty;

constexpr Move kPerson = {.radius = 0.4F, .height = 1.8F, .step_up = 0.3F};

Query MoveQuery(Move body, std::span<const Segment> segments, const Filter& filter = {}) {
  body.segments = segments;
  return {.kind = body, .filter = filter, .details = kMoveDetails};
}

std::string BytesOf(const Result& result) {
  std::string bytes;
  ForEachColumn(kAllColumns, [&](const auto& column) {
    const auto& entries = result.*column.owner;
    bytes.append(reinterpret_cast<const char*>(entries.data()), std::span(entries).size_bytes());
  });
  return bytes;
}

// Rolling ground with crates on a grid, stairs, loose triangles, slivers, a fine boulder and a fan.
Mesh Junkyard(uint64_t seed) {
  Random random(seed);
  Mesh yard;
  AddGroup(yard, Terrain(16, seed), "ground");
  for (int i = 0; i < 16; ++i) {
    const auto half_metres = [&](size_t limit) {
      return static_cast<float>(random.Below(limit)) / 2;
    };
    const Vec3 low = {half_metres(30), half_metres(8) - 2, half_metres(30)};
    AddGroup(yard,
             Box(low, {low.x + half_metres(6) + 0.5F, low.y + half_metres(4) + 0.25F,
                       low.z + half_metres(6) + 0.5F}),
             "crate " + std::to_string(i));
  }
  Mesh litter;
  for (uint32_t i = 0; i < 80; ++i) {
    const Vec3 a = random.Around({8, 1, 8}, 7);
    const Vec3 b = random.Around(a, 3);
    litter.vertices.insert(litter.vertices.end(), {a, b, random.Around(b, i % 4 == 0 ? 1e-6 : 3)});
    litter.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  AddGroup(yard, litter, "litter");
  AddGroup(yard, Transformed(Boulder(20, seed), 1, 3), "boulder");
  AddGroup(yard, Transformed(Fan(600), 0.02F, 2), "fan");
  return yard;
}

struct World {
  const char* name;
  float scale = 1;
  float offset = 0;
  Move body = kPerson;
  UpAxis up = UpAxis::kY;
  Filter filter = {};
};

void PrintTo(const World& world, std::ostream* out) { *out << world.name; }

const std::vector<World> kWorlds = {
    {.name = "Plain"},
    {.name = "ZUp", .up = UpAxis::kZ},
    {.name = "Filtered", .filter = {.skip_groups = {"ground", "crate 3"}}},
    {.name = "FarAway", .offset = 1900},
    {.name = "CoarserThanTheSkin", .offset = 500'000},
    {.name = "Tiny", .scale = 0x1p-90F},
    {.name = "Huge", .scale = 0x1p24F},
    {.name = "Ball", .body = {.radius = 0.5F, .height = 1, .step_up = 0, .max_slope_degrees = 0}},
    {.name = "Climber",
     .body = {.radius = 0.2F, .height = 2, .step_up = 1.5F, .max_slope_degrees = 89, .skin = 0.2F}},
    {.name = "Needle", .body = {.radius = 0.001F, .height = 2, .step_up = 0.5F}},
};

class RandomMoves : public ::testing::TestWithParam<World> {
 protected:
  ~RandomMoves() override { LimitSimd(SimdLevel::kAvx512); }

  static RoamingPlan PlanFor(const World& world, size_t characters, uint64_t seed) {
    Move body = world.body;
    for (float* length : {&body.radius, &body.height, &body.step_up}) *length *= world.scale;
    return {body, world.filter, characters, /*ticks=*/60, seed, /*record=*/true};
  }

  static Mesh LevelFor(const World& world, uint64_t seed) {
    Mesh level = Transformed(Junkyard(seed), world.scale, world.offset);
    level.up_axis = world.up;
    for (Vec3& vertex : level.vertices) vertex = FromYUp(Xyz::Of(vertex), world.up).Rounded();
    return level;
  }

  // --gtest_random_seed=N --gtest_shuffle tries other input.
  const uint64_t seed =
      GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1;
};

TEST_P(RandomMoves, KeepThePromisesOfTheContract) {
  const RoamingReport report = Roam(LevelFor(GetParam(), seed), PlanFor(GetParam(), 100, seed));
  EXPECT_THAT(report.faults, IsEmpty()) << "seed " << seed;
  // The moves must have tried something.
  EXPECT_GT(report.standing, report.moves / 100);
  EXPECT_GT(report.walls, report.moves / 1000);
  EXPECT_GT(report.pushed, 0);
  if (GetParam().offset < 1e5 * kPerson.radius / 20) {
    EXPECT_LT(report.cut_short, report.moves / 100);
  }
}

TEST_P(RandomMoves, GiveTheSameBitsOnEverySimdTargetAndInAnyBatch) {
  const RoamingPlan plan = PlanFor(GetParam(), 10, seed);
  const RoamingReport report = Roam(LevelFor(GetParam(), seed), plan);
  const Engine engine = *Engine::Create(report.mesh);
  const Query query = MoveQuery(plan.body, report.recorded, plan.filter);
  const Result whole = *engine.Run(query);
  for (size_t i = 0; i < report.recorded.size(); i += 7) {
    const Result one = *engine.Run(MoveQuery(plan.body, {&report.recorded[i], 1}, plan.filter));
    ASSERT_EQ(std::tuple(one.ends[0], one.contacts[0], one.outcomes[0]),
              std::tuple(whole.ends[i], whole.contacts[i], whole.outcomes[i]));
  }
  for (const SimdLevel level : {SimdLevel::kAvx2, SimdLevel::kSse4, SimdLevel::kScalar}) {
    LimitSimd(level);
    EXPECT_TRUE(BytesOf(*engine.Run(query)) == BytesOf(whole)) << "on " << SimdTargetName();
  }
}

// Triangles above the cage's lid change the index, and so the order in which the others are found.
TEST_P(RandomMoves, DoNotDependOnTheShapeOfTheIndex) {
  const World& world = GetParam();
  const RoamingPlan plan = PlanFor(world, 10, seed);
  const RoamingReport report = Roam(LevelFor(world, seed), plan);
  Mesh more = report.mesh;
  Mesh sky = LevelFor(world, seed + 1);
  const Xyz lift = FromYUp({3, 25, -2}, world.up) * world.scale;
  for (Vec3& vertex : sky.vertices) vertex = (Xyz::Of(vertex) + lift).Rounded();
  // Hidden triangles that reach down into the level mix with its own in the leaves.
  for (size_t i = 0; i < sky.vertices.size(); i += 2) {
    sky.vertices[i] = (Xyz::Of(sky.vertices[i]) - lift).Rounded();
  }
  AddGroup(more, sky, "hidden");
  Filter filter = plan.filter;
  filter.skip_groups.emplace_back("hidden");
  const Query query = MoveQuery(plan.body, report.recorded, filter);
  EXPECT_TRUE(BytesOf(*Engine::Create(more)->Run(query)) ==
              BytesOf(*Engine::Create(report.mesh)->Run(query)));
}

INSTANTIATE_TEST_SUITE_P(Move, RandomMoves, ::testing::ValuesIn(kWorlds));

class MoveDigest : public RandomMoves {};

// The digest is from x86-64 and g++. A change that moves an answer's last bit must renew it.
TEST_F(MoveDigest, IsTheSameOnEveryProcessorAndWithEveryCompiler) {
  uint64_t digest = 0;
  for (const World& world : kWorlds) {
    const RoamingPlan plan = PlanFor(world, 10, 1);
    const RoamingReport report = Roam(LevelFor(world, 1), plan);
    const Query query = MoveQuery(plan.body, report.recorded, plan.filter);
    // FNV-1a.
    for (const char byte : BytesOf(*Engine::Create(report.mesh)->Run(query))) {
      digest = (digest ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
    }
  }
  EXPECT_EQ(digest, 6381171451178890357U);
}

Result MoveOnce(const Mesh& mesh, const Move& body, const Segment& segment) {
  return *Engine::Create(mesh)->Run(MoveQuery(body, {&segment, 1}));
}

TEST(Move, CrossesTheWholeRangeOfCoordinates) {
  const Result fall = MoveOnce(Floor(0), kPerson, {{1, 1e9, 2}, {1, -1e9, 2}});
  EXPECT_TRUE(fall.outcomes[0].is_hit());
  EXPECT_NEAR(fall.ends[0].y, 0.02, 0.001);
  const Result flight = MoveOnce(Floor(0), kPerson, {{-1e9, 5, 0}, {1e9, 5, -0.0F}});
  EXPECT_EQ(flight.ends[0], (Vec3{1e9, 5, 0}));
  EXPECT_TRUE(std::signbit(flight.ends[0].z));
}

TEST(Move, WalksOnAFloorAsLargeAsTheRangeOfCoordinates) {
  const Result result =
      MoveOnce(Transformed(Floor(0), 1e8, 0), kPerson, {{-1, 0.02F, 0}, {1, -1, 0.5F}});
  EXPECT_EQ(result.ends[0], (Vec3{1, 0.02F, 0.5F}));
  EXPECT_TRUE(result.outcomes[0].is_hit());
}

TEST(Move, PassesThroughNothingHoweverSmallTheCapsule) {
  Mesh room;
  AddGroup(room, Transformed(Boulder(6), 100, 1000), "room");
  const Engine engine = *Engine::Create(room);
  // Straight at the corners, where a crack would be.
  std::vector<Segment> moves;
  moves.reserve(room.vertices.size());
  for (const Vec3& v : room.vertices) {
    moves.push_back({{1000, 1000, 1000}, {2 * v.x - 1000, 2 * v.y - 1000, 2 * v.z - 1000}});
  }
  for (const float radius : {FLT_TRUE_MIN, 1e-20F, 1e-6F, 1e-4F, 1e-3F}) {
    const Move body = {.radius = radius, .height = 2 * radius, .step_up = FLT_MAX};
    const Result result = *engine.Run(MoveQuery(body, moves));
    std::vector<Vec3> centres = result.ends;
    for (Vec3& centre : centres) centre.y += radius;
    EXPECT_TRUE(std::ranges::all_of(engine.Run({Inside{centres}})->outcomes, &Outcome::is_hit))
        << "radius " << radius;
  }
}

TEST(Move, AnswersAnInvalidSegmentAsInvalidAndSpoilsNoOther) {
  const std::vector<Segment> moves = {{{0, NAN, 0}, {0, 0, 0}}, {{0, 1, 0}, {0, -1, 0}}};
  const Result result = *Engine::Create(Floor(0))->Run(MoveQuery(kPerson, moves));
  EXPECT_EQ(result.outcomes[0], Outcome::Invalid());
  EXPECT_TRUE(std::isnan(result.ends[0].x));
  EXPECT_EQ(result.contacts[0], 0);
  EXPECT_TRUE(result.outcomes[1].is_hit());
}

class MoveWork : public ::testing::Test {
 protected:
  // Returns the work that it took.
  int64_t Answer(const Query& query, Result& result) const {
    return PreparedQuery::Create(*terrain, query)->Answer(0, 1, ShapeResult(query, result));
  }

  // 80,000 triangles.
  const std::unique_ptr<IndexedMesh> terrain = *IndexedMesh::Build(Terrain(200));
};

TEST_F(MoveWork, OfACapsuleTheSizeOfTheLevelEndsOnTheGround) {
  const Move giant = {.radius = 3000, .height = 7000, .step_up = 100};
  const Segment move = {{100, 1000, 100}, {120, -1000, 90}};
  const Query query = MoveQuery(giant, {&move, 1});
  Result whole;
  Answer(query, whole);
  EXPECT_TRUE(whole.outcomes[0].is_hit());
  EXPECT_EQ(MoveJudge(terrain->mesh(), giant).FaultIn(move, false, whole, 0), "");
}

TEST_F(MoveWork, OfALongDashGrowsWithItsLengthAndNotWithItsBox) {
  const auto work_of = [&](float length) {
    const Segment dive = {{0, 30, 0}, {length, -5, length}};
    Result result;
    return Answer(MoveQuery(kPerson, {&dive, 1}), result);
  };
  EXPECT_LT(work_of(200), 8 * work_of(50));
}

TEST_F(MoveWork, EndsAtAFixedLimitWithAClearCapsule) {
  // It touches thousands of triangles at once, on each of its many strides.
  Mesh carpet;
  for (int i = 0; i < 3000; ++i) AddGroup(carpet, Transformed(Floor(0), 100, 0), std::to_string(i));
  const Segment move = {{0, 0.02F, 0}, {70, 0, 70}};
  const Result result = MoveOnce(carpet, kPerson, move);
  EXPECT_EQ(result.contacts[0] & kContactCutShort, kContactCutShort);
  EXPECT_GT(result.ends[0].x, 1);
  EXPECT_LT(result.ends[0].x, 69);
  EXPECT_EQ(MoveJudge(carpet, kPerson).FaultIn(move, false, result, 0), "");
}

}  // namespace
}  // namespace trihit::testing
