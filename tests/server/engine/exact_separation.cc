// The GJK algorithm (Ericson, Real-Time Collision Detection, 9.5). Without rounding it needs no
// tolerance, and it ends because each step comes strictly nearer to the origin.

#include "tests/server/engine/exact_separation.h"

namespace trihit::testing::exact {
namespace {

// One to four affinely independent points, and the point of their hull that is nearest to the
// origin, as numerator / denominator.
struct Simplex {
  std::vector<Point> points;
  Point numerator;
  mpz_class denominator;

  bool IsNearerThan(const Simplex& other) const {
    return Dot(numerator, numerator) * other.denominator * other.denominator <
           Dot(other.numerator, other.numerator) * denominator * denominator;
  }
};

// Returns the barycentric weights of the origin's projection, times a positive number.
std::vector<mpz_class> WeightsOfOrigin(const std::vector<Point>& p) {
  if (p.size() == 1) return {1};
  if (p.size() == 2) return {Dot(p[1], Minus(p[1], p[0])), Dot(p[0], Minus(p[0], p[1]))};
  const Point normal = Normal(p[0], p[1], p[2]);
  const auto volume = [&](const Point& apex, int i, int j) {
    return Dot(apex, Normal({}, p[i], p[j]));
  };
  if (p.size() == 3) return {volume(normal, 1, 2), volume(normal, 2, 0), volume(normal, 0, 1)};
  const int sign = sgn(Dot(normal, Minus(p[3], p[0])));
  return {sign * volume(p[3], 1, 2), sign * volume(p[3], 2, 0), sign * volume(p[3], 0, 1),
          -sign * volume(p[2], 0, 1)};
}

// Returns nothing unless the origin projects strictly inside the points.
std::optional<Simplex> Project(const std::vector<Point>& points) {
  const std::vector<mpz_class> weights = WeightsOfOrigin(points);
  if (std::ranges::min(weights) <= 0) return std::nullopt;
  Simplex simplex{points};
  for (size_t i = 0; i < points.size(); ++i) {
    simplex.denominator += weights[i];
    for (int k = 0; k < 3; ++k) simplex.numerator[k] += weights[i] * points[i][k];
  }
  return simplex;
}

// Returns the nearest of the faces that join `added` to some points of the simplex.
Simplex Grow(const Simplex& simplex, const Point& added) {
  Simplex nearest = *Project({added});
  for (unsigned kept = 1; kept < 1U << simplex.points.size(); ++kept) {
    std::vector<Point> points = {added};
    for (size_t i = 0; i < simplex.points.size(); ++i) {
      if ((kept >> i & 1) != 0) points.push_back(simplex.points[i]);
    }
    const std::optional<Simplex> face = Project(points);
    if (face && face->IsNearerThan(nearest)) nearest = *face;
  }
  return nearest;
}

}  // namespace

Point Separation(const std::vector<Point>& from, const std::vector<Point>& to) {
  Simplex simplex = *Project({Minus(to[0], from[0])});
  while (true) {
    const Point& v = simplex.numerator;
    const auto along = [&](const Point& p) { return Dot(p, v); };
    const Point support = Minus(std::ranges::min(to, {}, along), std::ranges::max(from, {}, along));
    if (along(support) * simplex.denominator >= Dot(v, v)) {
      return {v[0] / simplex.denominator, v[1] / simplex.denominator, v[2] / simplex.denominator};
    }
    simplex = Grow(simplex, support);
  }
}

}  // namespace trihit::testing::exact
