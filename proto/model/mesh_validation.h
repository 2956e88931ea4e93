// Validates untrusted meshes. Code that runs after these checks relies on a mesh's indices and
// coordinates being in range.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

// The name of the one group of a mesh that names none.
inline constexpr std::string_view kDefaultGroupName = "default";

Status ValidateMeshName(std::string_view name);

// Checks what an upload's header declares. A count past its limit is kResourceExhausted.
Status ValidateMeshShape(size_t vertex_count, size_t triangle_count,
                         std::span<const std::string> group_names);

Status ValidateMesh(const Mesh& mesh);

}  // namespace trihit
