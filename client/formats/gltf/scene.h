// Where a glTF scene puts its meshes.

#ifndef TRIHIT_CLIENT_FORMATS_GLTF_SCENE_H_
#define TRIHIT_CLIENT_FORMATS_GLTF_SCENE_H_

#include <string_view>
#include <vector>

#include "client/formats/gltf/transform.h"
#include "trihit/status.h"

namespace tinygltf {
class Model;
}

namespace trihit::formats {

// One mesh, at one node.
struct GltfInstance {
  int mesh;
  // The node's name; failing that the mesh's, or the nearest ancestor's.
  std::string_view name;
  Transform transform;
  // Skinned or morphed, which is not applied.
  bool posed = false;
  // EXT_mesh_gpu_instancing: how many copies, and the accessors that place them, or -1.
  size_t copies = 1;
  int translations = -1;
  int rotations = -1;
  int scales = -1;
};

// The default scene, depth first. glTF's nodes must form trees, so a node that is reached twice is
// an error; that rules out cycles, and graphs that double at every level.
StatusOr<std::vector<GltfInstance>> FindInstances(const tinygltf::Model& model);

// A transform for each copy.
StatusOr<std::vector<Transform>> CopyTransforms(const tinygltf::Model& model,
                                                const GltfInstance& instance);

}  // namespace trihit::formats

#endif  // TRIHIT_CLIENT_FORMATS_GLTF_SCENE_H_
