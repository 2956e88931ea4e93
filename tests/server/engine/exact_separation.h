#pragma once

#include <vector>

#include "tests/server/engine/exact_geometry.h"

namespace trihit::testing::exact {

// Returns the shortest vector from the convex hull of `from` to that of `to`, which is zero if they
// meet. Only the result is rounded, to whole units.
Point Separation(const std::vector<Point>& from, const std::vector<Point>& to);

}  // namespace trihit::testing::exact
