// The one line with which `put` and `inside` warn of a trigger that cannot fire.

#pragma once

#include <string_view>

#include "client/cli/commands/servers.h"

namespace trihit::cli {

// `source` is the file's or the mesh's name.
void WarnOfTriggers(std::string_view source, const Mesh& mesh, const Filter& filter);

// Downloads the meshes to look at them, unless they are large.
void WarnOfServedTriggers(const ServedMesh& served, const Filter& filter);

}  // namespace trihit::cli
