#include "server/geometry/vertical_line.h"

#include "server/geometry/formulas.h"

namespace trihit {
namespace {

// The side of m->n on which a point of that line lands when moved by (e, e^2), as e goes to 0.
int PerturbedSide(const Vec3& m, const Vec3& n) {
  if (m.y != n.y) return m.y > n.y ? 1 : -1;
  return n.x > m.x ? 1 : -1;
}

}  // namespace

bool ContainsFromAbove(const Corners& t, const Vec3& p) {
  return formula::PassesThrough(formula::SideSigns(t, formula::SideFromAbove(p)));
}

float HeightAt(const Corners& t, const Vec3& p) {
  const float height = QuickHeightAt(t, p);
  return std::isnan(height) ? MeanHeight(t, formula::SideValues(t, formula::SideFromAbove(p)))
                            : height;
}

SurfacePoint VerticalLinePoint(const Corners& t, const Vec3& p) {
  if (ContainsFromAbove(t, p)) {
    return {{p.x, p.y, HeightAt(t, p)}, formula::Weights(t, formula::SideFromAbove(p))};
  }
  const Vector<double> weights = Divided(formula::SideValues(t, formula::SideFromAbove(p)),
                                         Accurate(formula::AreaFromAbove(t)));
  const double rise = weights.y * (double{t.b.z} - t.a.z) + weights.z * (double{t.c.z} - t.a.z);
  return {{p.x, p.y, t.a.z + rise}, weights};
}

WindingTerm WindingAbove(const Corners& t, const Vec3& p) {
  const Vector<int> sides = formula::SideSigns(t, formula::SideFromAbove(p));
  if (!formula::PassesThrough(sides)) return {};
  const int facing = sides.x + sides.y + sides.z > 0 ? 1 : -1;
  const int offset = Sign(formula::PlaneOffset(t, p));
  if (offset == 0) return {.touches = true};
  const auto inward = [&](int side, const Vec3& m, const Vec3& n) {
    return side != 0 || PerturbedSide(m, n) == facing;
  };
  const bool crosses = offset != facing && inward(sides.x, t.b, t.c) && inward(sides.y, t.c, t.a) &&
                       inward(sides.z, t.a, t.b);
  return {.winding = crosses ? facing : 0};
}

}  // namespace trihit
