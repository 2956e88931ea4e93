#pragma once

#include <cstdint>
#include <vector>

#include "server/index/mesh_stats.h"
#include "trihit/mesh.h"

namespace trihit {

inline constexpr uint32_t kNotSolid = UINT32_MAX;

// Returns each group's first triangle with an area if the group is closed, or else kNotSolid. A
// group is closed if between any two positions it has as many edges one way as the other.
std::vector<uint32_t> FindSolids(const Mesh& mesh, const MeshStats& stats);

// Returns the most memory that FindSolids holds at once, beside a few bytes a group.
size_t PeakSolidsBytes(size_t vertex_count, size_t triangle_count);

}  // namespace trihit
