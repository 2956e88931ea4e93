// Sweep against the exact judge, and against itself on other SIMD targets and in other batches.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/search/simd_target.h"
#include "tests/server/engine/awkward_sweeps.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

using ::testing::HasSubstr;

constexpr Details kAllSweepDetails = {true, true, true, true, true};

std::string Describe(const Sweep& sweep, const Result& result, size_t item) {
  const auto text = [](const Vec3& v) { return fmt::format("{{{}, {}, {}}}", v.x, v.y, v.z); };
  return fmt::format("radius {}, half axis {}, from {} to {}: triangle {} at {}", sweep.radius,
                     text(sweep.half_axis), text(sweep.segments[item].start),
                     text(sweep.segments[item].end), result.outcomes[item].triangle(),
                     result.distances[item]);
}

// Runs the query, and fails the test at the first answer that the contract does not allow.
Result RunAndJudge(const Engine& engine, const ExactScan& scan, const Query& query) {
  Result result = *engine.Run(query);
  const auto& sweep = std::get<Sweep>(query.kind);
  for (size_t item = 0; item < sweep.segments.size(); ++item) {
    const std::string fault = FaultIn(engine.mesh(), scan, query, result, item);
    if (fault.empty()) continue;
    ADD_FAILURE() << Describe(sweep, result, item) << ", but " << fault;
    break;
  }
  return result;
}

class AwkwardSweep : public ::testing::TestWithParam<std::tuple<std::string, uint64_t>> {
 protected:
  ~AwkwardSweep() override { LimitSimd(SimdLevel::kAvx512); }

  // --gtest_random_seed=N --gtest_shuffle tries other input.
  const uint64_t seed =
      std::get<1>(GetParam()) +
      (GTEST_FLAG_GET(shuffle) ? 4 * ::testing::UnitTest::GetInstance()->random_seed() : 0);
  const Mesh mesh = SweptMesh(std::get<0>(GetParam()), seed);
  const Engine engine = *Engine::Create(mesh);
  // Each shape gets this many segments.
  const size_t count = 1200 / mesh.triangles.size() + 8;
};

TEST_P(AwkwardSweep, TouchesTheReportedTriangleAndNoneBeforeIt) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  const ExactScan scan(mesh);
  const AwkwardSweeps sweeps(mesh, count, seed);
  // The input is only of use if it leads to each kind of answer.
  size_t misses = 0, overlaps = 0, impacts = 0;
  for (const Query& query : sweeps.all()) {
    for (const float distance : RunAndJudge(engine, scan, query).distances) {
      ++(std::isnan(distance) ? misses : distance == 0 ? overlaps : impacts);
    }
  }
  EXPECT_GT(std::min({misses, overlaps, impacts}), 0);
}

// These are the sweeps that the test above has judged.
TEST_P(AwkwardSweep, GetsTheSameBitsOnEverySimdTarget) {
  const AwkwardSweeps sweeps(mesh, count, seed);
  for (const Query& query : sweeps.all()) {
    LimitSimd(SimdLevel::kAvx512);
    const std::string best = BitsOf(*engine.Run(query));
    for (const SimdLevel level : {SimdLevel::kAvx2, SimdLevel::kSse4, SimdLevel::kScalar}) {
      LimitSimd(level);
      ASSERT_TRUE(BitsOf(*engine.Run(query)) == best)
          << "shape " << &query - sweeps.all().data() << " on " << SimdTargetName();
    }
  }
}

TEST_P(AwkwardSweep, GetsTheSameBitsAloneAsInABatch) {
  // The engine splits this many segments into more than one batch of its own.
  const AwkwardSweeps sweeps(mesh, 300, seed);
  for (size_t shape = 0; shape < sweeps.all().size(); shape += 7) {
    const Query& query = sweeps.all()[shape];
    const auto& sweep = std::get<Sweep>(query.kind);
    const Result whole = *engine.Run(query);
    Query single = query;
    for (size_t item = 0; item < sweep.segments.size(); item += 7) {
      std::get<Sweep>(single.kind).segments = sweep.segments.subspan(item, 1);
      ASSERT_TRUE(BitsOf(*engine.Run(single)) == BitsOfEntries(whole, item, 1))
          << Describe(sweep, whole, item);
    }
  }
}

TEST_P(AwkwardSweep, FindsTheSameHitWithoutDetails) {
  const AwkwardSweeps sweeps(mesh, count, seed);
  for (const Query& query : sweeps.all()) {
    const Result detailed = *engine.Run(query);
    ASSERT_TRUE(BitsOf(*engine.Run({query.kind, query.filter})) ==
                BitsOf({.outcomes = detailed.outcomes, .distances = detailed.distances}))
        << "shape " << &query - sweeps.all().data();
  }
}

INSTANTIATE_TEST_SUITE_P(Engine, AwkwardSweep,
                         ::testing::Combine(::testing::ValuesIn(SweptMeshNames()),
                                            ::testing::Values(1, 2)),
                         [](const auto& test) {
                           return std::get<0>(test.param) +
                                  (std::get<1>(test.param) == 1 ? "YUp" : "ZUp");
                         });

// The digests are from x86-64 and g++. A change that moves an answer's last bit must renew them.
TEST(Sweep, GivesTheSameBitsOnEveryProcessorAndWithEveryCompiler) {
  uint64_t input = 0;
  uint64_t answers = 0;
  for (const std::string& name : SweptMeshNames()) {
    const Engine engine = *Engine::Create(SweptMesh(name, 1));
    Digest(std::as_bytes(std::span(&engine.info().version, 1)), input);
    const AwkwardSweeps sweeps(engine.mesh(), 30, 1);
    for (const Query& query : sweeps.all()) {
      const auto& sweep = std::get<Sweep>(query.kind);
      Digest(std::as_bytes(std::span(&sweep.radius, 1)), input);
      Digest(std::as_bytes(std::span(&sweep.half_axis, 1)), input);
      Digest(std::as_bytes(sweep.segments), input);
      const std::string bits = BitsOf(*engine.Run(query));
      Digest(std::as_bytes(std::span(bits)), answers);
    }
  }
  ASSERT_EQ(input, 10057532572860339820U)
      << "the generated input differs, so the answers cannot be compared";
  EXPECT_EQ(answers, 10587398862444001759U);
}

// Small whole numbers and sixteenths are exact in float, so each segment meets a slanted floor
// exactly on an edge or a corner that triangles share.
TEST(Sweep, LetsNoThinShapeThroughASeam) {
  const auto slanted = [](float u, float v, float height) {
    return Vec3{5 * u - 2 * v + height, 3 * u + v + 6 * height, u + 7 * v - 2 * height};
  };
  constexpr uint32_t kSide = 5;
  Mesh floor;
  for (uint32_t u = 0; u < kSide; ++u) {
    for (uint32_t v = 0; v < kSide; ++v) {
      const uint32_t i = u * kSide + v;
      floor.vertices.push_back(slanted(u, v, 0));
      if (u == 0 || v == 0) continue;
      floor.triangles.push_back({i, i - 1, i - kSide - 1});
      floor.triangles.push_back({i, i - kSide - 1, i - kSide});
    }
  }
  Random random(1);
  const auto whole = [&](int low, int high) {
    return static_cast<float>(low + static_cast<int>(random.Below(high - low + 1)));
  };
  std::vector<Segment> segments;
  for (int i = 0; i < 200; ++i) {
    const float along = whole(1, 15) / 16;
    const float u = whole(1, 2) + ((i & 1) != 0 ? along : 0);
    const float v = whole(1, 2) + ((i & 2) != 0 ? along : 0);
    const Vec3 d = {whole(-60, 60), whole(-60, 60), whole(1, 9) * (i % 3 == 0 ? -1 : 1)};
    segments.push_back(
        {slanted(u - d.x, v - d.y, -d.z), slanted(u + 3 * d.x, v + 3 * d.y, 3 * d.z)});
  }
  const Engine engine = *Engine::Create(floor);
  const ExactScan scan(floor);
  for (const float radius : {1e-4F, 1e-7F, 1e-20F, 0x1p-149F}) {
    for (const Vec3& half_axis : {Vec3{}, Vec3{0, 1e-25F, 0}, slanted(0.125F, 0, 0)}) {
      const Result result =
          RunAndJudge(engine, scan, {Sweep{segments, radius, half_axis}, {}, kAllSweepDetails});
      EXPECT_TRUE(std::ranges::all_of(result.outcomes, &Outcome::is_hit));
    }
  }
}

class SweepInAClosedMesh : public ::testing::TestWithParam<std::pair<float, float>> {};

TEST_P(SweepInAClosedMesh, StopsAtEachCornerAndEdgeAtAnySpeed) {
  const float scale = GetParam().first;
  const float centre = GetParam().second;
  const Mesh mesh = Transformed(Boulder(8), scale, centre);
  const Engine engine = *Engine::Create(mesh);
  std::vector<Segment> segments;
  for (const double reach : {2.0, 1000.0, 4e8 / scale}) {
    const double factor = std::min(reach, 4e8 / scale);
    const auto beyond = [&](double m, double n) {
      return static_cast<float>(centre + factor * ((m + n) / 2 - centre));
    };
    for (const Triangle& triangle : mesh.triangles) {
      const Vec3 m = mesh.vertices[triangle[0]];
      for (const uint32_t other : triangle) {
        const Vec3 n = mesh.vertices[other];
        segments.push_back(
            {{centre, centre, centre}, {beyond(m.x, n.x), beyond(m.y, n.y), beyond(m.z, n.z)}});
      }
    }
  }
  for (const float radius : {0x1p-149F, 1e-9F * scale, 1e-3F * scale, 0.3F * scale}) {
    for (const Vec3& half_axis : {Vec3{}, Vec3{0.1F * scale, 0.2F * scale, 0}}) {
      const Result result = *engine.Run({Sweep{segments, radius, half_axis}});
      EXPECT_TRUE(std::ranges::all_of(result.outcomes, &Outcome::is_hit)) << "radius " << radius;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(AtScaleAndOffset, SweepInAClosedMesh,
                         ::testing::Values(std::pair{1.0F, 0.0F}, std::pair{1.0F, 4096.0F},
                                           std::pair{1e-25F, 0.0F}, std::pair{1e-3F, 1.0F},
                                           std::pair{1e8F, 3e8F}));

// The floor is at y = 0, and a smaller triangle hangs over it at y = 4.
class SweepOverAFloor : public ::testing::Test {
 protected:
  const Mesh mesh = {
      .vertices = {{-9, 0, -9}, {-9, 0, 20}, {20, 0, -9}, {0, 4, 0}, {0, 4, 2}, {2, 4, 0}},
      .triangles = {{0, 1, 2}, {3, 4, 5}}};
  const Engine engine = *Engine::Create(mesh);
  const ExactScan scan{mesh};
};

TEST_F(SweepOverAFloor, TestsForOverlapWithASegmentOfZeroLength) {
  std::vector<Segment> segments;
  for (const float y : {1.501F, 1.499F, 0.0F, -1.499F, -1.501F}) {
    segments.push_back({{-3, y, 1}, {-3, y, 1}});
  }
  const Outcome hit = Outcome::Hit(0), miss = Outcome::Miss();
  EXPECT_EQ(RunAndJudge(engine, scan, {Sweep{segments, 1.5F}, {}, kAllSweepDetails}).outcomes,
            (std::vector{miss, hit, hit, hit, miss}));
  EXPECT_EQ(
      RunAndJudge(engine, scan, {Sweep{segments, 0.5F, {1, -1, 0}}, {}, kAllSweepDetails}).outcomes,
      (std::vector{miss, hit, hit, hit, miss}));
}

TEST_F(SweepOverAFloor, LetsAnInvalidSegmentSpoilNoOther) {
  const Segment drop = {{-3, 3, 1}, {-3, -3, 1}};
  std::vector<Segment> segments = {drop};
  for (const float bad : {NAN, INFINITY, -1.1e9F}) {
    for (float Vec3::*const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      for (Vec3 Segment::*const end : {&Segment::start, &Segment::end}) {
        segments.emplace_back(drop).*end.*axis = bad;
        segments.push_back(drop);
      }
    }
  }
  const Result result = *engine.Run({Sweep{segments, 0.5F, {0, 1, 0}}, {}, kAllSweepDetails});
  EXPECT_FLOAT_EQ(result.distances[0], 1.5F);
  for (size_t item = 1; item < segments.size(); item += 2) {
    EXPECT_TRUE(result.outcomes[item].is_invalid()) << item;
    EXPECT_TRUE(std::isnan(result.distances[item])) << item;
    EXPECT_TRUE(std::isnan(result.contact_normals[item].y)) << item;
    EXPECT_TRUE(BitsOfEntries(result, item + 1, 1) == BitsOfEntries(result, 0, 1)) << item;
  }
}

// The other tests rest on the judge, so it must be able to fail.
TEST_F(SweepOverAFloor, TheJudgeRefusesWrongAnswers) {
  const Segment drop[] = {{{0.5F, 8, 0.5F}, {0.5F, -8, 0.5F}}};
  const auto fault = [&](float radius, Outcome outcome, float distance,
                         Vec3 position = {0.5F, 4, 0.5F}, Vec3 normal = {0, 1, 0}) {
    const Query query = {Sweep{drop, radius}, {}, {.positions = true, .contact_normals = true}};
    const Result result = {.outcomes = {outcome},
                           .distances = {distance},
                           .positions = {position},
                           .contact_normals = {normal}};
    return FaultIn(mesh, scan, query, result, 0);
  };
  EXPECT_EQ(fault(1, Outcome::Hit(1), 3), "");
  EXPECT_THAT(fault(1, Outcome::Hit(1), 2.9999F), HasSubstr("is still"));
  EXPECT_THAT(fault(1, Outcome::Hit(1), 3.0001F), HasSubstr("sinks"));
  EXPECT_THAT(fault(1e-9F, Outcome::Hit(0), 8, {0.5F, 0, 0.5F}), HasSubstr("passes through 1"));
  EXPECT_THAT(fault(1e-9F, Outcome::Miss(), NAN, {NAN, NAN, NAN}, {NAN, NAN, NAN}),
              HasSubstr("passes through"));
  EXPECT_THAT(fault(1, Outcome::Hit(1), 3, {0.501F, 4, 0.5F}), HasSubstr("position"));
  EXPECT_THAT(fault(1, Outcome::Hit(1), 3, {0.5F, 4, 0.5F}, {0.001F, 1, 0}), HasSubstr("normal"));
  EXPECT_THAT(fault(1, Outcome::Hit(1), 3, {0.5F, 4, 0.5F}, {}), HasSubstr("normal"));
}

}  // namespace
}  // namespace trihit::testing
