// The engine against the exact scan, and against itself on other SIMD targets and in other batches.

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "proto/model/query_kind.h"
#include "server/search/simd_target.h"
#include "tests/server/engine/awkward.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

// The triangle of any_hit may differ between CPUs. So this checks only its hits and misses, against
// those of the first hit, whose bits it returns.
std::string RepeatableBits(const Engine& engine, Query query) {
  Result result = *engine.Run(query);
  if (auto* raycast = std::get_if<Raycast>(&query.kind);
      raycast != nullptr && std::exchange(raycast->any_hit, false)) {
    const Result any = std::exchange(result, *engine.Run(query));
    EXPECT_TRUE(
        std::ranges::equal(any.outcomes, result.outcomes, {}, &Outcome::is_hit, &Outcome::is_hit));
  }
  return BitsOf(result);
}

class AwkwardInput : public ::testing::TestWithParam<std::tuple<std::string, uint64_t>> {
 protected:
  ~AwkwardInput() override { LimitSimd(SimdLevel::kAvx512); }

  // --gtest_random_seed=N --gtest_shuffle tries other input.
  const uint64_t seed =
      std::get<1>(GetParam()) +
      (GTEST_FLAG_GET(shuffle) ? 4 * ::testing::UnitTest::GetInstance()->random_seed() : 0);
  const Mesh mesh = AwkwardMesh(std::get<0>(GetParam()), seed);
  const Engine engine = *Engine::Create(mesh);
};

TEST_P(AwkwardInput, GetsTheExactScansAnswers) {
  const ExactScan scan(mesh);
  EXPECT_EQ(engine.info().degenerate_count, scan.degenerate_count());
  for (uint32_t group = 0; group < 3; ++group)
    EXPECT_EQ(engine.info().groups[group].closed, scan.IsClosed(group));

  const AwkwardQueries queries(mesh, 6000 / mesh.triangles.size() + 8, seed);
  for (const Query& query : queries.all()) {
    const Result result = *engine.Run(query);
    for (size_t item = 0; item < ItemCount(query); ++item) {
      ASSERT_EQ(FaultIn(mesh, scan, query, result, item), "")
          << "seed " << seed << ", query " << &query - queries.all().data() << " ("
          << KindName(KindOf(query)) << "), item " << item;
    }
  }
}

// The first items are those that the test above has judged.
TEST_P(AwkwardInput, GetsTheSameBitsOnEverySimdTarget) {
  const AwkwardQueries queries(mesh, 160, seed);
  for (const Query& query : queries.all()) {
    LimitSimd(SimdLevel::kAvx512);
    const std::string best = RepeatableBits(engine, query);
    for (const SimdLevel level : {SimdLevel::kAvx2, SimdLevel::kSse4, SimdLevel::kScalar}) {
      LimitSimd(level);
      ASSERT_TRUE(RepeatableBits(engine, query) == best)
          << KindName(KindOf(query)) << " on " << SimdTargetName();
    }
    // Every arm64 has NEON, so nothing less is compiled there.
    ASSERT_TRUE(SimdTargetName() == "scalar" || SimdTargetName() == "NEON");
  }
}

// This holds for the triangle of any_hit too.
TEST_P(AwkwardInput, GetsTheSameBitsAloneAsInABatch) {
  const AwkwardQueries queries(mesh, 140, seed);
  for (const SimdLevel level : {SimdLevel::kAvx512, SimdLevel::kAvx2, SimdLevel::kScalar}) {
    LimitSimd(level);
    for (const Query& query : queries.all()) {
      const Result whole = *engine.Run(query);
      for (size_t first = 0; first + 3 <= ItemCount(query); first += 2) {
        const size_t count = first % 3 + 1;
        ASSERT_TRUE(BitsOfEntries(*engine.Run(SliceItems(query, first, count)), 0, count) ==
                    BitsOfEntries(whole, first, count))
            << KindName(KindOf(query)) << " on " << SimdTargetName() << ", item " << first;
      }
    }
  }
}

TEST_P(AwkwardInput, GetsTheSameBitsWithoutTheClassicIndex) {
  const Engine lean = *Engine::Create(mesh, {.classic_index = false});
  EXPECT_LT(lean.info().memory_bytes, engine.info().memory_bytes);
  const AwkwardQueries queries(mesh, 300, seed);
  for (const Query& query : queries.all()) {
    if (KindOf(query) != Kind::kLocate) continue;
    ASSERT_TRUE(BitsOf(*lean.Run(query)) == BitsOf(*engine.Run(query)));
  }
}

INSTANTIATE_TEST_SUITE_P(Engine, AwkwardInput,
                         ::testing::Combine(::testing::ValuesIn(AwkwardMeshNames()),
                                            ::testing::Values(1, 2)),
                         [](const auto& test) {
                           return std::get<0>(test.param) +
                                  (std::get<1>(test.param) == 1 ? "YUp" : "ZUp");
                         });

// The digests are from x86-64 and g++. A change that moves an answer's last bit must renew them.
TEST(Engine, GivesTheSameBitsOnEveryProcessorAndWithEveryCompiler) {
  uint64_t questions = 0;
  uint64_t answers = 0;
  for (const std::string& name : AwkwardMeshNames()) {
    const Engine engine = *Engine::Create(AwkwardMesh(name, 1));
    Digest(std::as_bytes(std::span(&engine.info().version, 1)), questions);
    const AwkwardQueries queries(engine.mesh(), 100, 1);
    for (const Query& query : queries.all()) {
      Digest(std::as_bytes(Coordinates(query)), questions);
      const std::string bits = RepeatableBits(engine, query);
      Digest(std::as_bytes(std::span(bits)), answers);
    }
  }
  ASSERT_EQ(questions, 7889996961481585819U)
      << "the generated input differs, so the answers cannot be compared";
  EXPECT_EQ(answers, 5939404230321899071U);
}

class ClosedMesh : public ::testing::TestWithParam<std::pair<float, float>> {
 protected:
  const Mesh mesh = Transformed(Boulder(24), GetParam().first, GetParam().second);
  const Engine engine = *Engine::Create(mesh);
};

TEST_P(ClosedMesh, LetsNoSegmentOutThroughACornerOrEdge) {
  const float centre = GetParam().second;
  std::vector<Segment> segments;
  const auto aim = [&](float x, float y, float z) {
    segments.push_back(
        {{centre, centre, centre}, {2 * x - centre, 2 * y - centre, 2 * z - centre}});
  };
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 m = mesh.vertices[triangle[i]], n = mesh.vertices[triangle[(i + 1) % 3]];
      aim(m.x, m.y, m.z);
      aim((m.x + n.x) / 2, (m.y + n.y) / 2, (m.z + n.z) / 2);
    }
  }
  EXPECT_TRUE(std::ranges::all_of(engine.Run({Raycast{segments}})->outcomes, &Outcome::is_hit));
}

TEST_P(ClosedMesh, FindsItsOwnCorners) {
  const std::vector<Vec3>& corners = mesh.vertices;
  std::vector<Vec2> from_above;
  from_above.reserve(corners.size());
  for (const Vec3& corner : corners) from_above.push_back({corner.x, corner.z});
  for (const Query& query : std::vector<Query>{{Locate{from_above}},
                                               {Thick{corners, 0}},
                                               {Nearest{corners, 0}},
                                               {Ground{corners, 0, 0}},
                                               {Inside{corners}}}) {
    EXPECT_TRUE(std::ranges::all_of(engine.Run(query)->outcomes, &Outcome::is_hit))
        << KindName(KindOf(query));
  }
}

INSTANTIATE_TEST_SUITE_P(AtScaleAndOffset, ClosedMesh,
                         ::testing::Values(std::pair{1.0F, 0.0F}, std::pair{1.0F, 4096.0F},
                                           std::pair{1e-25F, 0.0F}, std::pair{1e-3F, 1.0F},
                                           std::pair{1e8F, 3e8F}));

Query QueryOf(const nlohmann::json& entry) {
  const nlohmann::json& params = entry["params"];
  const auto half_axis = params.value("half_axis", std::array<float, 3>{});
  const std::vector<Query> kinds = {
      {Locate{}},
      {Thick{{}, params.value("half_thickness", 0.0F)}},
      {Nearest{}},
      {Ground{{}, params.value("step_up", 0.0F), params.value("max_drop", kUnlimited)}},
      {Raycast{}},
      {Inside{}},
      {Sweep{{}, params.value("radius", 0.0F), {half_axis[0], half_axis[1], half_axis[2]}},
       {},
       {true, true, true, true, true}}};
  return kinds[static_cast<size_t>(*ParseKind(entry["kind"].get<std::string>()))];
}

TEST(Engine, AnswersTheCasesThatBrokeOtherLibraries) {
  const nlohmann::json cases =
      nlohmann::json::parse(std::ifstream(TRIHIT_SOURCE_DIR "/tests/data/cases.json"));
  ASSERT_FALSE(cases.empty());
  for (const nlohmann::json& entry : cases) {
    SCOPED_TRACE(entry["name"].dump() + entry["about"].dump());
    Mesh mesh{.up_axis = entry["up"] == "y" ? UpAxis::kY : UpAxis::kZ,
              .triangles = entry["triangles"]};
    for (const auto& v : entry["vertices"]) mesh.vertices.push_back({v[0], v[1], v[2]});
    std::vector<float> coordinates;
    for (const auto& item : entry["items"]) {
      // JSON has no NaN or infinity, so those are strings.
      for (const auto& x : item)
        coordinates.push_back(x.is_string() ? std::stof(x.get<std::string>()) : x.get<float>());
    }
    Query query = QueryOf(entry);
    SetCoordinates(query, coordinates);
    const Result result = *Engine::Create(mesh)->Run(query);
    for (size_t i = 0; i < result.outcomes.size(); ++i) {
      const nlohmann::json& expected = entry["expected"][i];
      EXPECT_EQ(std::ranges::count(expected["triangles"].get<std::vector<int>>(),
                                   result.outcomes[i].triangle()),
                1);
      for (const auto& [key, column] :
           {std::pair{"distance", &result.distances}, {"height", &result.heights}}) {
        if (!expected.contains(key)) continue;
        EXPECT_FLOAT_EQ(column->at(i), expected[key].get<float>());
      }
      for (const auto& [key, column] : {std::pair{"position", &result.positions},
                                        {"normal", &result.normals},
                                        {"contact_normal", &result.contact_normals}}) {
        if (!expected.contains(key)) continue;
        const auto [x, y, z] = expected[key].get<std::array<float, 3>>();
        const Vec3 got = column->at(i);
        EXPECT_LE(std::hypot(got.x - x, got.y - y, got.z - z), 1e-5) << key;
      }
    }
  }
}

}  // namespace
}  // namespace trihit::testing
