// Runs the float stage on one triangle, on the SIMD target in use, and returns what it computed.

#pragma once

#include <array>

#include "server/geometry/sweep.h"
#include "server/index/block.h"
#include "trihit/query.h"

namespace trihit::testing {

struct ProbedSides {
  std::array<float, 3> values;
  float error;
};

struct ProbedInterval {
  bool possible;
  float lower, upper;
  bool maybe_through, surely_through;
};

struct FloatProbe {
  // The error bounds that the float stage derives, as multiples of R.
  float plane_error, side_error, edge_distance_error;
  float plane_distance, edge_distance;
  ProbedSides along_normal, along_segment, from_above;
  ProbedInterval slab, distance, segment, sweep;
};

// The point is the segment's start. With `float_normal`, the normal is computed as for a placed
// triangle.
FloatProbe ProbeFloatStage(const Block& leaf, const Segment& segment, const Capsule& shape,
                           bool float_normal);

}  // namespace trihit::testing
