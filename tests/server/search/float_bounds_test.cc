// Measures the true errors of the float stage against exact arithmetic, and holds them against the
// bounds that leaf_tests-inl.h and flat_tests-inl.h derive.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>

#include "server/geometry/orientation.h"
#include "server/index/bvh/bvh.h"
#include "server/search/simd_target.h"
#include "tests/server/engine/exact_geometry.h"
#include "tests/server/search/float_probe.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

struct HardCase {
  Corners t;
  Segment segment;
  Capsule shape;
};

// Needles, caps and ordinary triangles at any scale and offset. The segment starts near a corner,
// an edge or the face, or far off, and is aimed at another such place.
HardCase MakeHardCase(Random& random) {
  const auto power = [&](double low, double high) {
    return std::pow(2, random.Between(low, high));
  };
  const double size = random.Below(8) == 0 ? power(-145, 20) : power(-6, 6);
  const Vec3 origin = random.Around({}, size * power(-8, 6));
  const auto mix = [](const Vec3& m, const Vec3& n, double fraction) {
    const auto [x, y, z] = Moved(m, Between(m, n), fraction);
    return Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  const Vec3 a = random.Around(origin, size), b = random.Around(origin, size);
  const double thinness = random.Below(2) == 0 ? 1 : power(-24, 0);
  const Corners t = {a, b, random.Around(mix(a, b, random.Below(3) / 2.0), size * thinness)};
  const auto place = [&](double max_offset) {
    const auto fraction = [&] { return std::clamp(random.Between(-0.5, 1.5), 0.0, 1.0); };
    const Vec3 on_edge = mix(t.a, t.b, fraction());
    const Vec3 on_face = mix(on_edge, t.c, fraction());
    return random.Around(on_face, size * power(-28, max_offset));
  };
  const Vec3 start = place(6);
  const Vec3 target = place(-10);
  return {t,
          {start, mix(start, target, random.Below(2) == 0 ? 1 : random.Between(-1, 3))},
          {static_cast<float>(size * power(-28, 2)), random.Around({}, size * power(-28, 2))}};
}

double Real(const mpz_class& whole, int degree) { return exact::Quotient(whole, 1, degree); }
double LengthOf(const exact::Point& v) { return std::sqrt(Real(exact::Dot(v, v), 2)); }

// The exact values, rounded to double at the end.
struct Truth {
  explicit Truth(const HardCase& hard) {
    const exact::Corners t = {exact::Whole(hard.t.a), exact::Whole(hard.t.b),
                              exact::Whole(hard.t.c)};
    const exact::Point p = exact::Whole(hard.segment.start);
    const exact::Point direction = exact::Minus(exact::Whole(hard.segment.end), p);
    const exact::Point normal = exact::Normal(t[0], t[1], t[2]);
    const double normal_length = std::sqrt(Real(exact::Dot(normal, normal), 4));
    const mpz_class gap = exact::Dot(normal, exact::Minus(t[0], p));
    const mpz_class approach = exact::Dot(normal, direction);
    length = LengthOf(direction);
    sweep_fraction = SweepFraction<true>(hard.t, hard.segment, hard.shape);
    plane_distance = std::abs(Real(gap, 3)) / normal_length;
    for (int i = 0; i < 3; ++i) {
      const exact::Point &m = t[i], &n = t[(i + 1) % 3];
      const exact::Point area = exact::Normal(p, m, n);
      edges[i] = LengthOf(exact::Minus(n, m));
      r = std::max({r, edges[i], LengthOf(exact::Minus(m, p))});
      along_normal[i] = Real(exact::Dot(area, normal), 4) / normal_length;
      along_segment[i] = Real(exact::Dot(area, direction), 3);
      from_above[i] = Real(area[2], 2);
    }
    // No line runs along a zero normal, so that leaves the edges.
    edge_distance = exact::NearestSpot(p, {}, t).distance();
    over_face = exact::WeightsAlong(normal, p, t).has_value();
    through = exact::WeightsAlong(direction, p, t).has_value();
    if (through && sgn(gap) * sgn(approach) >= 0)
      fraction = exact::Quotient(abs(gap), abs(approach), 0);
  }

  double r = 0, length, plane_distance, edge_distance;
  std::array<double, 3> edges, along_normal, along_segment, from_above;
  bool over_face, through;
  std::optional<double> fraction;
  // A sweep is decided in double, so that is what its interval must enclose.
  double sweep_fraction;
};

class FloatStage : public ::testing::Test {
 protected:
  ~FloatStage() override { LimitSimd(SimdLevel::kAvx512); }

  // Calls check(probe, truth) for each case on each SIMD target, since some fuse and some do not.
  static void ForEachCase(std::initializer_list<bool> float_normals, const auto& check) {
    Random random(1);
    BuildThreads threads(1, nullptr);
    std::vector<std::tuple<Bvh, HardCase, Truth>> cases;
    while (cases.size() < 6000) {
      const HardCase hard = MakeHardCase(random);
      if (!HasArea(hard.t)) continue;
      const Mesh mesh{UpAxis::kZ, {hard.t.a, hard.t.b, hard.t.c}, {{0, 1, 2}}};
      cases.emplace_back(BuildBvh(mesh, ComputeMeshStats(mesh), threads), hard, hard);
    }
    for (const SimdLevel level :
         {SimdLevel::kAvx512, SimdLevel::kAvx2, SimdLevel::kSse4, SimdLevel::kScalar}) {
      LimitSimd(level);
      for (const auto& [bvh, hard, truth] : cases) {
        for (const bool float_normal : float_normals)
          check(ProbeFloatStage(bvh.leaf(bvh.nodes[0].children[0]), hard.segment, hard.shape,
                                float_normal),
                truth);
        if (HasFailure()) return;
      }
    }
  }
};

TEST_F(FloatStage, StaysWithinItsDerivedErrorBounds) {
  // The largest error of each test, as a fraction of its bound.
  std::map<std::string, double> worst;
  const auto measure = [&](const char* name, double computed, double exact, double bound) {
    worst[name] = std::max(worst[name], std::abs(computed - exact) / bound);
  };
  ForEachCase({false}, [&](const FloatProbe& probe, const Truth& truth) {
    // The constants are the allowances for underflow.
    measure("plane", probe.plane_distance, truth.plane_distance,
            probe.plane_error * truth.r + 0x1p-58);
    measure("edges", probe.edge_distance, truth.edge_distance,
            probe.edge_distance_error * truth.r + 0x1p-58);
    for (int i = 0; i < 3; ++i) {
      const double bound = probe.side_error * truth.r * truth.edges[i];
      measure("along normal", probe.along_normal.values[i], truth.along_normal[i],
              bound + 0x1p-110);
      measure("along segment", probe.along_segment.values[i], truth.along_segment[i],
              bound * truth.length + 0x1p-110);
      measure("from above", probe.from_above.values[i], truth.from_above[i],
              probe.from_above.error + 0x1p-22 * std::abs(truth.from_above[i]));
    }
  });
  for (const auto& [name, fraction] : worst) {
    EXPECT_LE(fraction, 1) << name;
    EXPECT_GT(fraction, 0.1) << name << ": the input is too easy to test the bound";
  }
}

void ExpectEncloses(const ProbedInterval& keys, std::optional<double> key, bool through) {
  EXPECT_TRUE(through ? keys.maybe_through : !keys.surely_through);
  if (key) {
    EXPECT_TRUE(keys.possible);
    // A refined key may be two roundings off the exact one.
    EXPECT_LE(keys.lower, *key * (1 - 0x1p-23));
    EXPECT_GE(keys.upper, *key * (1 + 0x1p-23));
  } else if (keys.possible) {
    EXPECT_EQ(keys.upper, kInfinity);
  }
}

TEST_F(FloatStage, EnclosesEveryExactKey) {
  int certain_hits = 0;
  ForEachCase({false, true}, [&](const FloatProbe& probe, const Truth& truth) {
    ExpectEncloses(probe.slab, truth.over_face ? std::optional(truth.plane_distance) : std::nullopt,
                   truth.over_face);
    ExpectEncloses(probe.distance, truth.over_face ? truth.plane_distance : truth.edge_distance,
                   truth.over_face);
    ExpectEncloses(probe.segment, truth.fraction, truth.through);
    if (truth.sweep_fraction <= 1) {
      EXPECT_TRUE(probe.sweep.possible);
      EXPECT_LE(probe.sweep.lower, truth.sweep_fraction);
    }
    certain_hits += probe.segment.upper < kInfinity ? 1 : 0;
  });
  EXPECT_GT(certain_hits, 100);
}

}  // namespace
}  // namespace trihit::testing
