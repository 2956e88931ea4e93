#include <fmt/format.h>

#include "proto/model/query_kind.h"
#include "server/geometry/proximity.h"
#include "server/geometry/vertical_line.h"
#include "server/index/bvh/bvh.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"
#include "tests/support/meshes/classic_tests.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/engine/triangle_table.cc"
#include <hwy/foreach_target.h>

#include "server/queries/locate/classic_tests-inl.h"
#include "server/search/leaf_tests-inl.h"
#include "server/search/mesh_source-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// kDefault stands for the thick test, here and below.
template <Algorithm kAlgorithm>
size_t CountWith(const Block& block, std::span<const Vec3> points, float half_thickness) {
  size_t hits = 0;
  for (const Vec3& p : points) {
    // Hides the block from the optimizer, which would otherwise do its share of the work only once.
    Block fresh = block;
    asm volatile("" : "+r"(fresh.rows));
    TRIHIT_FOR_EACH_VECTOR(lane) {
      if constexpr (kAlgorithm == Algorithm::kDefault) {
        hits += hn::CountTrue(FloatTag(),
                              SlabInterval(RelativeTo(p, MeshSource::Load(fresh, lane))).upper <=
                                  Splat(half_thickness));
      } else if constexpr (kAlgorithm == Algorithm::kExact) {
        hits += hn::CountTrue(FloatTag(),
                              Contains(LoadFlat(fresh, lane), Splat(p.x), Splat(p.y)).surely);
      } else {
        hits += hn::CountTrue(FloatTag(), PassesClassicTest<kAlgorithm>(LoadFlat(fresh, lane),
                                                                        Splat(p.x), Splat(p.y)));
      }
    }
  }
  return hits;
}

size_t CountInLanes(Algorithm test, const Block& block, std::span<const Vec3> points,
                    float half_thickness) {
  constexpr std::array kTests = {CountWith<Algorithm::kDefault>, CountWith<Algorithm::kExact>,
                                 CountWith<Algorithm::kBarycentric>,
                                 CountWith<Algorithm::kDotProduct>,
                                 CountWith<Algorithm::kParametric>};
  return kTests.at(static_cast<size_t>(test))(block, points, half_thickness);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(CountInLanes);

namespace bench {
namespace {

constexpr float kHalfThickness = 0.2F;

size_t CountOneByOne(Algorithm test, const Block& block, std::span<const Vec3> points) {
  std::array<Corners, kLanes> triangles;
  for (uint32_t lane = 0; lane < kLanes; ++lane) triangles[lane] = block.corners(lane);
  const auto count = [&](const auto& holds) {
    size_t hits = 0;
    for (const Vec3& p : points) {
      for (const Corners& t : triangles) hits += holds(t, p) ? 1 : 0;
    }
    return hits;
  };
  if (test == Algorithm::kExact) return count(ContainsFromAbove);
  if (test == Algorithm::kDefault) {
    return count([](const Corners& t, const Vec3& p) {
      return SlabDistance(t, p, kHalfThickness).has_value();
    });
  }
  return count([test](const Corners& t, const Vec3& p) {
    return testing::PassesClassicTest(test, {t.a.x, t.a.y}, {t.b.x, t.b.y}, {t.c.x, t.c.y},
                                      {p.x, p.y});
  });
}

// The share of points on the diagonals of jittered unit squares that neither half holds.
double LostShare(Algorithm algorithm, float offset) {
  constexpr int kSquares = 1000;
  constexpr int kPoints = 1000;
  testing::Random random(1);
  ptrdiff_t lost = 0;
  for (int square = 0; square < kSquares; ++square) {
    Mesh mesh{.up_axis = UpAxis::kZ, .triangles = {{0, 1, 2}, {0, 2, 3}}};
    for (const auto& [x, y] : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
      mesh.vertices.push_back(
          {offset + x + random.Within(0.1), offset + y + random.Within(0.1), 0});
    }
    std::vector<Vec2> points;
    for (int i = 0; i < kPoints; ++i) {
      const auto p = Moved(mesh.vertices[0], Between(mesh.vertices[0], mesh.vertices[2]),
                           random.Between(0.01, 0.99));
      points.push_back({static_cast<float>(p.x), static_cast<float>(p.y)});
    }
    lost += std::ranges::count(Engine::Create(mesh)->Run({Locate{points, algorithm}})->outcomes,
                               Outcome::Miss());
  }
  return static_cast<double>(lost) / (kSquares * kPoints);
}

}  // namespace

void PrintTriangleTable() {
  testing::Random random(1);
  Mesh mesh{.up_axis = UpAxis::kZ};
  for (uint32_t i = 0; i < 3 * kLanes; ++i) mesh.vertices.push_back(random.Around({}, 1));
  for (uint32_t i = 0; i < kLanes; ++i) mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  BuildThreads threads(1, nullptr);
  const Bvh bvh = BuildBvh(mesh, ComputeMeshStats(mesh), threads);
  const Block block = bvh.leaf(bvh.nodes[Bvh::kRoot].children[0]);
  std::vector<Vec3> points(50'000);
  for (Vec3& p : points) p = random.Around({}, 1);

  fmt::print("\n## One point against one triangle\n\n");
  fmt::print(
      "| Test | Scalar, ns | SIMD, ns | Hits | SIMD's hits | Edge points lost at 0 | At 10,000 "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Algorithm test : {Algorithm::kExact, Algorithm::kBarycentric, Algorithm::kDotProduct,
                               Algorithm::kParametric, Algorithm::kDefault}) {
    size_t scalar_hits = 0;
    size_t simd_hits = 0;
    const std::vector<double> best = BestSeconds(
        5, {[&] { scalar_hits = CountOneByOne(test, block, points); },
            [&] {
              simd_hits = HWY_DYNAMIC_DISPATCH(CountInLanes)(test, block, points, kHalfThickness);
            }});
    const double to_ns = 1e9 / static_cast<double>(points.size() * kLanes);
    const bool thick = test == Algorithm::kDefault;
    const auto lost = [&](float offset) {
      return thick ? "" : fmt::format("{:.2f}%", 100 * LostShare(test, offset));
    };
    fmt::print("| {} | {:.2f} | {:.2f} | {} | {} | {} | {} |\n",
               thick ? "thick" : AlgorithmName(test), best[0] * to_ns, best[1] * to_ns, scalar_hits,
               simd_hits, lost(0), lost(10'000));
  }
}

}  // namespace bench
}  // namespace trihit
#endif
