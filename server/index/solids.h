#ifndef TRIHIT_SERVER_INDEX_SOLIDS_H_
#define TRIHIT_SERVER_INDEX_SOLIDS_H_

#include <cstdint>
#include <vector>

#include "server/index/mesh_stats.h"
#include "trihit/mesh.h"

namespace trihit {

inline constexpr uint32_t kNotSolid = UINT32_MAX;

// For each group: its first triangle with an area if it is closed, or else kNotSolid. Closed means
// that between any two positions it has as many edges one way as the other.
std::vector<uint32_t> FindSolids(const Mesh& mesh, const MeshStats& stats);

// The most that FindSolids holds at once, beside a few bytes a group.
size_t PeakSolidsBytes(size_t vertex_count, size_t triangle_count);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_SOLIDS_H_
