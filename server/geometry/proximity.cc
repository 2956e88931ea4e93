#include "server/geometry/proximity.h"

#include <algorithm>

namespace trihit {
namespace {

bool IsOverFace(const Corners& t, const Vec3& p, LineCrossing crossing) {
  if (crossing != LineCrossing::kUnknown) return crossing == LineCrossing::kThrough;
  return formula::PassesThrough(formula::SideSigns(t, formula::SideAlongNormal(t, p)));
}

[[gnu::always_inline]] inline double PlaneDistance(const Corners& t, const Vec3& p) {
  const Vector<double> normal = Accurate(formula::AreaVector(t));
  return Accurate(formula::PlaneOffset(t, p)) / std::sqrt(Dot(normal, normal));
}

// Rounding may choose wrongly between an end and the interior, but only where both are equally far.
double SquaredEdgeDistance(const Vec3& m, const Vec3& n, const Vec3& p) {
  const Vector<double> edge = Between(m, n);
  const Vector<double> from_m = Between(m, p);
  const Vector<double> from_n = Between(n, p);
  const Vector<double> area = Accurate([&](auto minus) { return Cross(minus(p, m), minus(p, n)); });
  const double to_end = std::min(Dot(from_m, from_m), Dot(from_n, from_n));
  const double to_line = Dot(area, area) / Dot(edge, edge);
  return Dot(from_m, edge) * Dot(from_n, edge) < 0 ? to_line : to_end;
}

// How far along m->n its nearest point lies, from 0 to 1.
double EdgeFraction(const Vec3& m, const Vec3& n, const Vec3& p) {
  const Vector<double> edge = Between(m, n);
  return std::clamp(Dot(Between(m, p), edge) / Dot(edge, edge), 0.0, 1.0);
}

}  // namespace

std::optional<double> SlabDistance(const Corners& t, const Vec3& p, float half_thickness,
                                   LineCrossing crossing) {
  const double distance = PlaneDistance(t, p);
  const double excess = std::abs(distance) - half_thickness;
  if (excess > kPlaneDistanceError * half_thickness || !IsOverFace(t, p, crossing))
    return std::nullopt;
  if (IsWellWithin(distance, half_thickness)) return distance;
  const int beyond = Sign([&](auto minus) {
    const auto normal = formula::AreaVector(t)(minus);
    const auto offset = formula::PlaneOffset(t, p)(minus);
    const auto limit = minus(half_thickness, 0.0F);
    return offset * offset - limit * limit * Dot(normal, normal);
  });
  if (beyond > 0) return std::nullopt;
  return std::clamp<double>(distance, -half_thickness, half_thickness);
}

double Distance(const Corners& t, const Vec3& p, LineCrossing crossing) {
  if (IsOverFace(t, p, crossing)) return std::abs(PlaneDistance(t, p));
  return std::sqrt(std::min({SquaredEdgeDistance(t.b, t.c, p), SquaredEdgeDistance(t.c, t.a, p),
                             SquaredEdgeDistance(t.a, t.b, p)}));
}

SurfacePoint NearestPoint(const Corners& t, const Vec3& p) {
  if (IsOverFace(t, p, LineCrossing::kUnknown)) {
    const Vector<double> normal = Accurate(formula::AreaVector(t));
    return {Moved(p, normal, -Accurate(formula::PlaneOffset(t, p)) / Dot(normal, normal)),
            formula::Weights(t, formula::SideAlongNormal(t, p))};
  }
  // Exact signs pick the Voronoi region, since from far away, points well apart are equally far to
  // within rounding. The nearest point is in an edge if p lies outside it and projects between its
  // ends. Otherwise it is the corner from which both edges lead away from p.
  const Vector<int> sides = formula::SideSigns(t, formula::SideAlongNormal(t, p));
  const std::array<int, 3> side = {sides.x, sides.y, sides.z};
  const std::array<Vec3, 3> corner = {t.a, t.b, t.c};
  const auto leads_toward_p = [&](int from, int to) {
    return Sign([&](auto minus) {
             return Dot(minus(corner[to], corner[from]), minus(p, corner[from]));
           }) > 0;
  };
  int from = 0;
  int to = 0;
  for (int i = 0; i < 3; ++i) {
    const int m = (i + 1) % 3;
    const int n = (i + 2) % 3;
    if (side[i] < 0 && leads_toward_p(m, n) && leads_toward_p(n, m)) {
      from = m;
      to = n;
    } else if (!leads_toward_p(i, m) && !leads_toward_p(i, n)) {
      from = to = i;
    }
  }
  const double fraction = from == to ? 0 : EdgeFraction(corner[from], corner[to], p);
  std::array<double, 3> weights = {};
  weights[to] = fraction;
  weights[from] = 1 - fraction;
  return {Moved(corner[from], Between(corner[from], corner[to]), fraction),
          {weights[0], weights[1], weights[2]}};
}

}  // namespace trihit
