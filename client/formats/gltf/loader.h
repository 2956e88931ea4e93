#pragma once

#include <filesystem>

#include "client/formats/input.h"
#include "client/formats/text/number_reader.h"
#include "trihit/status.h"

namespace tinygltf {
class Model;
}

namespace trihit::formats {

// Loads the geometry of a glTF or GLB file, with its buffers. No index or range in `model` has been
// checked. Opens no file outside `folder`, and none at all if that is empty.
Status LoadGltf(Input& input, const std::filesystem::path& folder, const WarningHandler& warn,
                tinygltf::Model& model);

}  // namespace trihit::formats
