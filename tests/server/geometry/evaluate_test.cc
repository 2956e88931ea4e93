#include "server/geometry/evaluate.h"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include "server/geometry/formulas.h"
#include "tests/support/meshes/random.h"

namespace trihit {
namespace {

struct Rational {
  mpq_class value;

  Rational operator+(const Rational& other) const { return {value + other.value}; }
  Rational operator-(const Rational& other) const { return {value - other.value}; }
  Rational operator*(const Rational& other) const { return {value * other.value}; }
};

struct Rationals {
  static Rational Subtract(float a, float b) { return {mpq_class(a) - mpq_class(b)}; }
};

// A point within rounding of a triangle's plane, with coordinates from 10^low to 10^high in size.
std::pair<Corners, Vec3> NearlyCoplanar(testing::Random& random, double low, double high) {
  const auto point = [&] { return random.Around({}, std::pow(10, random.Between(low, high))); };
  const Vec3 a = point();
  const Corners t = {a, {-2 * a.x, -2 * a.y, -2 * a.z}, point()};
  const float share = random.Below(2) == 0 ? 0.5F : 1 + 0x1p-23F;
  return {t, {t.c.x * share, t.c.y * share, t.c.z * share}};
}

TEST(Evaluate, AgreesWithRationalsWhereDoublesDoNot) {
  testing::Random random(1);
  int beyond_doubles = 0;
  for (const auto& [low, high] : {std::pair{0.0, 3.0}, {-44.0, 8.5}}) {
    for (int i = 0; i < 2000; ++i) {
      const auto [t, p] = NearlyCoplanar(random, low, high);
      const auto offset = formula::PlaneOffset(t, p);
      const mpq_class truth = offset(arithmetic::Minus<Rationals>{}).value;
      const auto estimate = offset(arithmetic::Minus<arithmetic::DoubleWithBound<>>{});
      ASSERT_LE(abs(estimate.value() - truth), estimate.error());
      ASSERT_EQ(Sign(offset), sgn(truth));
      ASSERT_LE(abs(Accurate(offset) - truth), kAccuracy * abs(truth));
      const auto squared = [&](auto minus) { return offset(minus) * offset(minus); };
      ASSERT_LE(abs(arithmetic::Exactly(squared) - truth * truth), 1e-14 * truth * truth);
      beyond_doubles += sgn(mpq_class(estimate.value())) != sgn(truth);
    }
  }
  EXPECT_GT(beyond_doubles, 500);
}

TEST(Evaluate, IsQuickOnlyWithTheAccurateBits) {
  testing::Random random(1);
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    const auto [t, in_plane] = NearlyCoplanar(random, 0, 3);
    const Vec3 p = random.Around(in_plane, std::pow(10, random.Between(-8, 2)));
    const double quick = Quick(formula::PlaneOffset(t, p));
    ASSERT_TRUE(std::isnan(quick) || quick == Accurate(formula::PlaneOffset(t, p)));
    refused += std::isnan(quick) ? 1 : 0;
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 1900);
}

template <int kDegree>
constexpr bool kTakesDegree = requires(WideInt<kDegree * arithmetic::Full::kLimbs> number) {
  arithmetic::Rounded<arithmetic::Full>(number);
};

TEST(Evaluate, RefusesADegreeWhoseUnitWouldUnderflow) {
  EXPECT_TRUE(kTakesDegree<6>);
  EXPECT_FALSE(kTakesDegree<8>);
  const auto smallest = [](auto minus) {
    const auto x = minus(0x1p-149F, 0.0F);
    return x * x * x * x * x * x;
  };
  EXPECT_EQ(arithmetic::Exactly(smallest), 0x1p-894);
}

TEST(Evaluate, HoldsTheLargestProducts) {
  for (const float size : {0x1.fffffep21F, 0x1p22F, 0x1p32F}) {
    const Corners t = {{-size, -size, -size}, {size, size, -size}, {size, -size, size}};
    const Vec3 p = {-size, size, size};
    const auto squared = [&](auto minus) {
      return formula::PlaneOffset(t, p)(minus) * formula::PlaneOffset(t, p)(minus);
    };
    EXPECT_DOUBLE_EQ(arithmetic::Exactly(squared), 256 * std::pow(double{size}, 6));
  }
}

}  // namespace
}  // namespace trihit
