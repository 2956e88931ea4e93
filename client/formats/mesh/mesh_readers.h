// The reader of each format. All take untrusted bytes, and their errors give the line or byte.

#pragma once

#include <filesystem>

#include "client/formats/input.h"
#include "client/formats/mesh/mesh_builder.h"
#include "trihit/status.h"

namespace trihit::formats {

Status ReadObj(Input& input, MeshBuilder& mesh);
Status ReadStl(Input& input, MeshBuilder& mesh);
Status ReadPly(Input& input, MeshBuilder& mesh);
Status ReadPngHeightMap(Input& input, MeshBuilder& mesh);
Status ReadRawHeightMap(Input& input, MeshBuilder& mesh);
Status ReadTriangleTable(Input& input, MeshBuilder& mesh);

// glTF or GLB. Opens no file outside `folder`, and none at all if that is empty.
Status ReadGltf(Input& input, const std::filesystem::path& folder, MeshBuilder& mesh);

}  // namespace trihit::formats
