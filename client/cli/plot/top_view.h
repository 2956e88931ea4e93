// Finds the triangle that is visible at each pixel of a map, with a depth buffer.

#pragma once

#include <cstdint>
#include <vector>

#include "client/cli/plot/frame.h"
#include "trihit/status.h"

namespace trihit::cli {

// An underside shows only where nothing faces up, so that a ceiling does not hide its room. A wall
// has no area from above, and shows as a line.
enum class Side : uint8_t { kNothing, kUnderside, kTop, kWall };

struct Fragment {
  float height = 0;
  uint32_t triangle = 0;
  Side side = Side::kNothing;

  bool is_surface() const { return side == Side::kUnderside || side == Side::kTop; }
};

// Returns the pixels row by row. It leaves out what `filter` hides from a query, and everything
// higher than `below`.
StatusOr<std::vector<Fragment>> LookFromAbove(const Mesh& mesh, const Frame& frame,
                                              const Filter& filter, float below);

}  // namespace trihit::cli
