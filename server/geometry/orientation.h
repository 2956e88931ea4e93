// Which way a triangle faces.

#pragma once

#include "server/geometry/corners.h"

namespace trihit {

// Returns (b - a) x (c - a), to kAccuracy. It is zero exactly when the triangle has no area.
Vector<double> Normal(const Corners& t);

// The triangle must have an area.
Vector<double> UnitNormal(const Corners& t);

bool HasArea(const Corners& t);

// Returns +1 for up, -1 for down, and 0 if the triangle has no area seen from above.
int Facing(const Corners& t);

}  // namespace trihit
