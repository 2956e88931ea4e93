// Makes a mesh's name from a file's.

#pragma once

#include <filesystem>
#include <string>

namespace trihit::cli {

// "Château Nord (v2).obj" gives "Chateau-Nord-v2". Letters with no ASCII form are replaced by a
// hash, so that two such files do not replace each other's mesh.
std::string MeshNameFor(const std::filesystem::path& file);

}  // namespace trihit::cli
