// Locate finds the triangle with the lowest index that contains a point, seen from above.

#pragma once

#include <span>

#include "server/search/collector.h"

namespace trihit {

// A hit is just the triangle's index.
using LocateCollector = LeastCollector<uint32_t>;

void LocateExactly(Search& search, std::span<const Vec3> points, LocateCollector& hits);
// The algorithm is one of the three classic tests.
void LocateClassically(Search& search, std::span<const Vec3> points, Algorithm algorithm,
                       LocateCollector& hits);

}  // namespace trihit
