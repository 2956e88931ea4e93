// Describes a mesh without asking a server.

#pragma once

#include <optional>
#include <string>

#include "trihit/mesh.h"

namespace trihit::cli {

// Returns what a server would report, except for the name, the memory and which groups are closed.
MeshInfo SummarizeMesh(const std::string& name, const Mesh& mesh);

// Returns advice if the mesh looks like a level that lies on its side or faces down.
std::optional<std::string> OrientationHint(const Mesh& mesh);

}  // namespace trihit::cli
