// Points and triangles over GMP's integers, in units smaller than the smallest float.

#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "trihit/mesh.h"

namespace trihit::testing::exact {

using Point = std::array<mpz_class, 3>;
using Corners = std::array<Point, 3>;

// Every float is a whole number of units. The spare bits make rounding to a unit negligible.
inline constexpr int kUnitBits = 149 + 11;

inline mpz_class Whole(float value) { return {std::ldexp(double{value}, kUnitBits)}; }
inline Point Whole(const Vec3& v) { return {Whole(v.x), Whole(v.y), Whole(v.z)}; }

// top / bottom, in real units, for a quotient of `degree` lengths.
inline double Quotient(const mpz_class& top, const mpz_class& bottom, int degree) {
  return std::ldexp(mpq_class(top, bottom).get_d(), -kUnitBits * degree);
}

inline Point Plus(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point Minus(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline mpz_class Dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline mpz_class Sum(const Point& p) { return p[0] + p[1] + p[2]; }

inline Point Normal(const Point& a, const Point& b, const Point& c) {
  const Point u = Minus(b, a);
  const Point v = Minus(c, a);
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

// The weights, not summing to 1, of where the line through p meets the closed triangle.
inline std::optional<Point> WeightsAlong(const Point& way, const Point& p, const Corners& t) {
  Point w = {Dot(way, Normal(p, t[1], t[2])), Dot(way, Normal(p, t[2], t[0])),
             Dot(way, Normal(p, t[0], t[1]))};
  if (Sum(w) < 0) w = Minus({}, w);
  if (Sum(w) == 0 || std::ranges::min(w) < 0) return std::nullopt;
  return w;
}

// A point of a triangle, and its distance from `from`.
struct Spot {
  std::array<double, 3> position;
  mpq_class squared_distance;

  Spot(const Point& weights, const Corners& t, const Point& from) {
    const mpz_class sum = Sum(weights);
    Point gap;
    for (int k = 0; k < 3; ++k) {
      const mpz_class top = Dot(weights, {t[0][k], t[1][k], t[2][k]});
      position[k] = Quotient(top, sum, 1);
      gap[k] = top - from[k] * sum;
    }
    squared_distance = mpq_class(Dot(gap, gap), sum * sum);
  }

  double distance() const { return std::ldexp(std::sqrt(squared_distance.get_d()), -kUnitBits); }
};

inline Spot NearestSpot(const Point& p, const Point& normal, const Corners& t) {
  if (const auto weights = WeightsAlong(normal, p, t)) return {*weights, t, p};
  std::optional<Spot> best;
  for (int m = 0; m < 3; ++m) {
    const int n = (m + 1) % 3;
    const Point edge = Minus(t[n], t[m]);
    Point weights;
    weights[n] = std::clamp(Dot(Minus(p, t[m]), edge), mpz_class(0), Dot(edge, edge));
    weights[m] = Dot(edge, edge) - weights[n];
    const Spot spot(weights, t, p);
    if (!best || spot.squared_distance < best->squared_distance) best = spot;
  }
  return *best;
}

}  // namespace trihit::testing::exact
