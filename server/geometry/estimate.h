#pragma once

#include <algorithm>
#include <cmath>

namespace trihit {

// A value and its magnitude in one register, so that the bound costs no extra multiplication.
using PackedPair = double __attribute__((vector_size(16)));

// The same in two registers, for a loop that is to be vectorized.
struct ScalarPair {
  double value, magnitude;

  double operator[](int i) const { return i == 0 ? value : magnitude; }
  ScalarPair operator+(ScalarPair o) const { return {value + o.value, magnitude + o.magnitude}; }
  ScalarPair operator*(ScalarPair o) const { return {value * o.value, magnitude * o.magnitude}; }
};

// A polynomial's value in double, with a bound on its error that the compiler derives.
//
// Beside the value runs its magnitude: the same polynomial with every term made positive. If no
// term has been through more than kRoundings roundings, the value is off by at most kRoundings *
// 2^-53 times the magnitude, to first order (Higham, Accuracy and Stability of Numerical
// Algorithms, 3.1). Differences of valid coordinates, multiplied up to six deep, neither overflow
// nor underflow.
template <int kRoundings, typename Pair>
struct Estimate {
  Pair pair;

  double value() const { return pair[0]; }
  // One more rounding covers the higher orders. 0 means that the value is exactly 0.
  double error() const { return pair[1] * ((kRoundings + 1) * 0x1p-53); }
};

template <typename Pair>
[[gnu::always_inline]] inline Estimate<1, Pair> EstimateDifference(float a, float b) {
  const double difference = double{a} - double{b};
  return {Pair{difference, std::abs(difference)}};
}

template <int kA, int kB, typename Pair>
[[gnu::always_inline]] inline auto operator+(Estimate<kA, Pair> a, Estimate<kB, Pair> b) {
  return Estimate<std::max(kA, kB) + 1, Pair>{a.pair + b.pair};
}

template <int kA, int kB, typename Pair>
[[gnu::always_inline]] inline auto operator-(Estimate<kA, Pair> a, Estimate<kB, Pair> b) {
  return a + Estimate<kB, Pair>{b.pair * Pair{-1.0, 1.0}};
}

template <int kA, int kB, typename Pair>
[[gnu::always_inline]] inline auto operator*(Estimate<kA, Pair> a, Estimate<kB, Pair> b) {
  return Estimate<kA + kB + 1, Pair>{a.pair * b.pair};
}

}  // namespace trihit
