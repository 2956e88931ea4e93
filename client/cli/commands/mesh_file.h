#pragma once

#include <string>

#include "client/cli/arguments.h"

namespace trihit::cli {

// Reads a mesh file as the flags ask, and shows its progress and warnings.
StatusOr<Mesh> LoadMeshFile(const Arguments& arguments, const std::string& file);

}  // namespace trihit::cli
