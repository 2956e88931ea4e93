#include "trihit/engine.h"

#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <thread>

#include "proto/model/query_kind.h"
#include "server/engine/prepared_query.h"
#include "tests/server/engine/awkward.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace trihit::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Mesh RoomWithDoor() {
  Mesh mesh;
  AddGroup(mesh, Box({0, 0, 0}, {0.5F, 2, 2}), "door");
  AddGroup(mesh, Box({4, 0, 0}, {5, 2, 2}), "wall");
  return mesh;
}

TEST(Engine, DescribesItsMesh) {
  Mesh mesh = RoomWithDoor();
  mesh.triangles.back() = {8, 8, 9};
  const MeshInfo info = Engine::Create(mesh)->info();
  EXPECT_EQ(info.degenerate_count, 1);
  EXPECT_EQ(info.bounds_min, (Vec3{0, 0, 0}));
  EXPECT_EQ(info.bounds_max, (Vec3{5, 2, 2}));
  EXPECT_THAT(info.groups, ElementsAre(Group{"door", 12, true}, Group{"wall", 12, false}));
}

TEST(Engine, SeesThroughAHiddenDoorToTheWallBehindIt) {
  const Engine engine = *Engine::Create(RoomWithDoor());
  const std::vector<Segment> sight = {{{-1, 1, 1}, {9, 1, 1}}};
  EXPECT_THAT(engine.Run({Raycast{sight}})->distances, ElementsAre(1));
  EXPECT_THAT(engine.Run({Raycast{sight}, {.skip_groups = {"door"}}})->distances, ElementsAre(5));
}

TEST(Engine, FindsTheNearestPlaceFromFarAway) {
  Mesh floor = Terrain(40);
  for (Vec3& vertex : floor.vertices) vertex.y = 0;
  const std::vector<Vec3> points = {{20.3F, -30, 20.005F}, {20.3F, -1e5F, 20.005F}};
  const Result result = *Engine::Create(floor)->Run({Nearest{points}, {}, {.positions = true}});
  EXPECT_THAT(result.positions, ::testing::Each(Vec3{20.3F, 0, 20.005F}));
}

TEST(Engine, MarksAnInvalidPointAndSpoilsNoOther) {
  const std::vector<Vec3> points = {
      {NAN, 0, 0}, {0, 3, 0}, {0, 1.1e9F, 0}, {0, 0, -INFINITY}, {1e9F, 0, 0}};
  const Result result = *Engine::Create(RoomWithDoor())
                             ->Run({Nearest{points, 2}, {}, {.positions = true, .groups = true}});
  EXPECT_THAT(result.outcomes, ElementsAre(Outcome::Invalid(), Outcome::Hit(2), Outcome::Invalid(),
                                           Outcome::Invalid(), Outcome::Miss()));
  EXPECT_THAT(result.groups, ElementsAre(-1, 0, -1, -1, -1));
  EXPECT_TRUE(std::isnan(result.distances[0]) && std::isnan(result.positions[0].x));
}

TEST(Engine, LeavesNoStaleAnswerAfterAFailure) {
  const Engine engine = *Engine::Create(RoomWithDoor());
  const std::vector<Vec3> points = {{9, 9, 9}};
  Result result;
  ASSERT_TRUE(engine.Run({Inside{points}}, result).ok());
  ASSERT_TRUE(result.outcomes[0].is_miss());
  const Status status = engine.Run({Inside{points}, {.only_groups = {"dor"}}}, result);
  EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
  EXPECT_THAT(status.message(), HasSubstr("\"dor\""));
  EXPECT_THAT(result.outcomes, ElementsAre(Outcome::Invalid()));
}

TEST(Engine, RefusesInsideOnAnOpenMesh) {
  EXPECT_EQ(Engine::Create(Terrain(3))->Run({Inside{}}).status().code(),
            StatusCode::kFailedPrecondition);
}

TEST(Engine, IgnoresAndKeepsTheCallersFloatMode) {
  const Mesh mesh = AwkwardMesh("Denormal", 1);
  const AwkwardQueries queries(mesh, 40, 1);
  const auto run_all = [&] {
    const Engine engine = *Engine::Create(mesh);
    std::string bits;
    for (const Query& query : queries.all()) bits += BitsOf(*engine.Run(query));
    return bits;
  };
  const std::string expected = run_all();
  std::jthread([&] {
    std::fesetround(FE_UPWARD);
#ifdef __x86_64__
    constexpr unsigned kFlushDenormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | kFlushDenormals);
#endif
    EXPECT_TRUE(run_all() == expected);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
#ifdef __x86_64__
    EXPECT_EQ(_mm_getcsr() & kFlushDenormals, kFlushDenormals);
#endif
  }).join();
}

TEST(IndexedMesh, StopsBuildingWhenCancelled) {
  const std::atomic<bool> cancelled = true;
  EXPECT_EQ(IndexedMesh::Build(Terrain(50), {.cancelled = &cancelled}).status().code(),
            StatusCode::kCancelled);
}

Mesh Copies(uint32_t count, const Triangle& triangle) {
  return {.vertices = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, .triangles = std::vector(count, triangle)};
}

Mesh ClusterBesideAGiant(uint32_t vertices_a_side) {
  Mesh mesh;
  AddGroup(mesh, Transformed(Terrain(vertices_a_side), 0.01F, 0), "cluster");
  AddGroup(mesh, Transformed(Copies(1, {0, 1, 2}), 9e8F, 1e3F), "giant");
  return mesh;
}

// The work is counted, not timed.
TEST(PreparedQuery, DoesLittleWorkForAPointOnALargeMesh) {
  for (const Mesh& source : {Transformed(Terrain(224), 0.01F, 0), ClusterBesideAGiant(224)}) {
    const auto mesh = *IndexedMesh::Build(source);
    Random random(1);
    std::vector<Vec3> points(1000);
    for (Vec3& p : points)
      p = random.Around(source.vertices[random.Below(source.vertices.size() - 3)], 0.01);
    for (const Query& query :
         std::vector<Query>{{Thick{points, 0.005F}}, {Nearest{points}}, {Ground{points, 0.005F}}}) {
      Result result;
      EXPECT_LE(
          PreparedQuery::Create(*mesh, query)->Answer(0, points.size(), ShapeResult(query, result)),
          30 * std::ssize(points))
          << KindName(KindOf(query));
    }
  }
}

TEST(IndexedMesh, KeepsAwkwardMeshesWithinItsMemoryBound) {
  constexpr uint32_t kCount = 100'000;
  const std::vector<Vec3> points = {{0.25F, 0, 0.25F}};
  for (const auto& [mesh, hit] : {std::pair{Fan(kCount), true},
                                  {ClusterBesideAGiant(224), true},
                                  {Copies(kCount, {0, 1, 2}), true},
                                  {Copies(kCount, {0, 1, 1}), false}}) {
    const Engine engine = *Engine::Create(mesh, {.classic_index = false});
    const uint64_t bytes = engine.info().memory_bytes;
    EXPECT_LE(bytes, 160 * mesh.triangles.size());
    EXPECT_LE(Engine::Create(mesh)->info().memory_bytes - bytes, 80 * mesh.triangles.size());
    EXPECT_EQ(engine.Run({Ground{points, kUnlimited}})->outcomes[0].is_hit(), hit);
    EXPECT_EQ(engine.Run({Nearest{points}})->outcomes[0].is_hit(), hit);
  }
}

}  // namespace
}  // namespace trihit::testing
