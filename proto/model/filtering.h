// The rules of a filter that the engine shares with the programs that must see the same triangles.

#pragma once

#include <cstddef>
#include <cstdint>

#include "trihit/mesh.h"

namespace trihit {

// This is added to a slope limit, so that a ramp built at 45 degrees passes a limit of 45.
inline constexpr double kSpareDegrees = 0.001;

inline uint32_t GroupOf(const Mesh& mesh, size_t triangle) {
  return mesh.groups.empty() ? 0 : mesh.groups[triangle];
}

}  // namespace trihit
