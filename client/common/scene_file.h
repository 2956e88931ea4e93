// Reads the file of --scene, which docs/files.md describes.

#pragma once

#include <functional>
#include <string_view>

#include "client/formats/input.h"
#include "trihit/scene.h"
#include "trihit/status.h"

namespace trihit {

// A failure or a warning names its place, as a line or as in "placements[1].instances[0]". What
// depends on the meshes, and whether a matrix mirrors, is left to the server.
StatusOr<Scene> ReadScene(formats::Input& input,
                          const std::function<void(std::string_view)>& on_warning);

}  // namespace trihit
