#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/formats/gltf/scene.h"
#include "client/formats/mesh/grouping.h"

namespace trihit::formats {

// Returns the object's name for each instance. When grouping by instance, a name that several nodes
// have gets their ancestors' in front, as in "WestDoor/Leaf".
StatusOr<std::vector<std::string>> NameObjects(const tinygltf::Model& model,
                                               std::span<const GltfInstance> instances,
                                               Grouping& groups);

}  // namespace trihit::formats
