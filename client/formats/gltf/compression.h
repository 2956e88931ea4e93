// Decodes a glTF model's Draco and meshopt data into ordinary buffers.

#pragma once

#include <array>
#include <cstddef>

#include "trihit/status.h"

namespace tinygltf {
class Model;
}

namespace trihit::formats {

inline constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";
inline constexpr std::array kMeshoptExtensions = {"EXT_meshopt_compression",
                                                  "KHR_meshopt_compression"};

// Decodes only what places triangles, and nothing of which the file has an uncompressed copy.
Status Decompress(tinygltf::Model& model);

}  // namespace trihit::formats
