// Evaluates a polynomial in differences of floats with as little precision as the answer needs:
// double first, and exact integers where that is in doubt.
//
// A formula is written once, for any arithmetic, as a function of that arithmetic's subtraction:
//
//   Sign([&](auto minus) { return CrossZ(minus(a, p), minus(b, p)); })
//
// Its terms all have one degree, at most six, and its floats lie within +-2^32.

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "server/geometry/estimate.h"
#include "server/geometry/vector.h"
#include "server/geometry/wide_int.h"
#include "trihit/mesh.h"

namespace trihit {

// Accurate() has at most this relative error, which is a quarter of a float's rounding.
inline constexpr double kAccuracy = 0x1p-26;

namespace arithmetic {

template <typename Pair = PackedPair>
struct DoubleWithBound {
  [[gnu::always_inline]] Estimate<1, Pair> Subtract(float a, float b) const {
    return EstimateDifference<Pair>(a, b);
  }
};

// Exact arithmetic on one limb, in units of 2^-38. That holds the coordinates of nearly all real
// levels, and `fits` is cleared for any other.
struct Narrow {
  static constexpr int kLimbs = 1;
  static constexpr double kUnit = 0x1p-38;
  bool* fits;

  WideInt<1> Subtract(float a, float b) const { return {{Scaled(a) - Scaled(b)}}; }

  uint64_t Scaled(float value) const {
    const double scaled = std::abs(value) < 0x1p22F ? value / kUnit : 0.5;
    const auto whole = static_cast<int64_t>(scaled);
    *fits &= static_cast<double>(whole) == scaled;
    return static_cast<uint64_t>(whole);
  }
};

// Returns a float as a multiple of the smallest one. It must fit the limbs.
template <int kLimbs>
WideInt<kLimbs> InSmallestUnits(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t exponent = bits >> 23 & 0xFF;
  const uint32_t shift = exponent == 0 ? 0 : exponent - 1;
  const __uint128_t digits = __uint128_t{(bits & 0x7FFFFF) | (exponent == 0 ? 0 : 0x800000)}
                             << shift % 64;
  WideInt<kLimbs> size;
  size.limbs[shift / 64] = static_cast<uint64_t>(digits);
  if (shift / 64 + 1 < kLimbs) size.limbs[shift / 64 + 1] = static_cast<uint64_t>(digits >> 64);
  return std::signbit(value) ? WideInt<kLimbs>{} - size : size;
}

// Exact arithmetic on three limbs, in units of the smallest float.
struct Full {
  static constexpr int kLimbs = 3;
  static constexpr double kUnit = 0x1p-149;

  static WideInt<3> Subtract(float a, float b) {
    return InSmallestUnits<3>(a) - InSmallestUnits<3>(b);
  }
};

// The subtraction that a formula receives.
template <typename Arithmetic>
struct Minus {
  Arithmetic arithmetic;

  [[gnu::always_inline]] auto operator()(float a, float b) const {
    return arithmetic.Subtract(a, b);
  }
  [[gnu::always_inline]] auto operator()(const Vec3& a, const Vec3& b) const {
    return Vector{(*this)(a.x, b.x), (*this)(a.y, b.y), (*this)(a.z, b.z)};
  }
};

// In a formula of a higher degree, the unit of Full would underflow and every result would be 0.
inline constexpr int kMaxDegree = 6;

template <typename Arithmetic, int kLimbs>
  requires(kLimbs <= kMaxDegree * Arithmetic::kLimbs)
double Rounded(const WideInt<kLimbs>& number) {
  double unit = 1;
  for (int degree = 0; degree < kLimbs / Arithmetic::kLimbs; ++degree) unit *= Arithmetic::kUnit;
  return ToDouble(number, unit);
}

template <typename Arithmetic, typename T>
Vector<double> Rounded(const Vector<T>& v) {
  return {Rounded<Arithmetic>(v.x), Rounded<Arithmetic>(v.y), Rounded<Arithmetic>(v.z)};
}

template <typename Formula>
[[gnu::noinline]] auto Exactly(const Formula& formula) {
  bool fits = true;
  const auto narrow = formula(Minus<Narrow>{{&fits}});
  return fits ? Rounded<Narrow>(narrow) : Rounded<Full>(formula(Minus<Full>{}));
}

// Returns an estimate's value, and whether that is within kAccuracy.
template <typename Number>
[[gnu::always_inline]] inline auto CheckAccuracy(const Number& estimate) {
  return std::pair{estimate.value(), estimate.error() <= kAccuracy * std::abs(estimate.value())};
}

template <typename Number>
[[gnu::always_inline]] inline auto CheckAccuracy(const Vector<Number>& estimate) {
  const Vector v{estimate.x.value(), estimate.y.value(), estimate.z.value()};
  const double size = std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
  return std::pair{v, (estimate.x + estimate.y + estimate.z).error() <= kAccuracy * size};
}

}  // namespace arithmetic

// Returns the formula's exact sign, as -1, 0 or +1.
template <typename Formula>
[[gnu::always_inline, gnu::flatten]] inline int Sign(const Formula& formula) {
  const auto estimate = formula(arithmetic::Minus<arithmetic::DoubleWithBound<>>{});
  double value = estimate.value();
  if (estimate.error() > std::abs(value)) [[unlikely]]
    value = arithmetic::Exactly(formula);
  return (value > 0) - (value < 0);
}

// Returns the formula's value to within kAccuracy, so it is 0 only if the exact value is. For a
// Vector, the errors add up to at most kAccuracy of the components' sizes.
template <typename Formula>
[[gnu::always_inline, gnu::flatten]] inline auto Accurate(const Formula& formula) {
  using arithmetic::Minus, arithmetic::DoubleWithBound;
  const auto [value, accurate] = arithmetic::CheckAccuracy(formula(Minus<DoubleWithBound<>>{}));
  if (accurate) [[likely]]
    return value;
  return arithmetic::Exactly(formula);
}

// Returns the same bits as Accurate(), or a NaN where double is not enough. It has no branch, so a
// loop over it vectorizes. The same holds for every function whose name starts with Quick.
template <typename Formula>
[[gnu::always_inline, gnu::flatten]] inline auto Quick(const Formula& formula) {
  using arithmetic::Minus, arithmetic::DoubleWithBound;
  auto [value, accurate] = arithmetic::CheckAccuracy(formula(Minus<DoubleWithBound<ScalarPair>>{}));
  if constexpr (std::is_same_v<decltype(value), double>) {
    return accurate ? value : NAN;
  } else {
    return Vector{accurate ? value.x : NAN, value.y, value.z};
  }
}

}  // namespace trihit
