// Meshes for tests and benchmarks, the same on every machine. All have Y up.

#pragma once

#include <cstdint>
#include <string>

#include "trihit/mesh.h"

namespace trihit::testing {

// Gently rolling, with jittered vertices a unit apart. 708 a side make a million triangles.
Mesh Terrain(uint32_t vertices_a_side, uint64_t seed = 1);

// Closed, facing out.
Mesh Box(Vec3 low, Vec3 high);

// A closed, bumpy ball of radius about 1 around the origin, with 4 * rings * (rings - 1) triangles.
Mesh Boulder(uint32_t rings, uint64_t seed = 1);

// Slivers that all meet at the origin, and together make a disc.
Mesh Fan(uint32_t triangle_count);

// Adds the triangles of `part` to `whole`, as a new group. `whole` is empty or has groups.
void AddGroup(Mesh& whole, const Mesh& part, const std::string& name);

// Each vertex times `scale`, plus `offset` on every axis.
Mesh Transformed(Mesh mesh, float scale, float offset);

}  // namespace trihit::testing
