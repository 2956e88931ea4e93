// Finds where a glTF scene puts its meshes.

#pragma once

#include <string_view>
#include <vector>

#include "client/formats/gltf/transform.h"
#include "trihit/status.h"

namespace tinygltf {
class Model;
}

namespace trihit::formats {

// One use of a mesh by a node.
struct GltfInstance {
  int mesh;
  // The node's name, or else the mesh's, or else the nearest named ancestor's.
  std::string_view name;
  // The node whose name or mesh gave that name.
  int named_node;
  Transform transform;
  int skin = -1;
  // Whether it has morph weights, which are not applied.
  bool is_morphed = false;
  // From EXT_mesh_gpu_instancing: the number of copies, and the accessors that place them or -1.
  size_t copies = 1;
  int translations = -1;
  int rotations = -1;
  int scales = -1;
};

// Lists the default scene depth first. glTF's nodes must form trees, so reaching a node twice is an
// error. That rules out cycles, and graphs that double at every level.
StatusOr<std::vector<GltfInstance>> FindInstances(const tinygltf::Model& model);

// Returns each node's parent, or -1.
StatusOr<std::vector<int>> FindParents(const tinygltf::Model& model);

// Returns every node's transform in the world, whichever scene it is in.
StatusOr<std::vector<Transform>> WorldTransforms(const tinygltf::Model& model);

// Returns the transform of each copy.
StatusOr<std::vector<Transform>> CopyTransforms(const tinygltf::Model& model,
                                                const GltfInstance& instance);

}  // namespace trihit::formats
