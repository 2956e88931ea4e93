#pragma once

#include <cstdint>
#include <string>

#include "trihit/mesh.h"

namespace trihit {

// XXH3-64 of the up axis (1 for Y, 2 for Z) and the counts of vertices, triangles and group names;
// then the vertices, indices and groups; then each name's length and bytes. Numbers are 32 bits,
// little-endian. A hash of 0 becomes 1. Clients store versions, so this can never change.
uint64_t MeshVersion(const Mesh& mesh);

// Returns sixteen hex digits, which is how every program shows a version.
std::string FormatVersion(uint64_t version);

}  // namespace trihit
