#include "server/geometry/orientation.h"

#include "server/geometry/formulas.h"

namespace trihit {

Vector<double> Normal(const Corners& t) { return Accurate(formula::AreaVector(t)); }

Vector<double> UnitNormal(const Corners& t) {
  const Vector<double> normal = Normal(t);
  return Divided(normal, std::sqrt(Dot(normal, normal)));
}

bool HasArea(const Corners& t) {
  const Vector<double> normal = Normal(t);
  return normal.x != 0 || normal.y != 0 || normal.z != 0;
}

int Facing(const Corners& t) { return Sign(formula::AreaFromAbove(t)); }

}  // namespace trihit
