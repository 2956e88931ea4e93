#pragma once

#include <map>
#include <string>

#include "trihit/client.h"
#include "trihit/scene.h"

namespace trihit {

// A scene that a server accepts.
struct ServedScene {
  // Describes all the meshes as one, with their up axis and each name that a group has.
  MeshInfo Summary() const;

  Scene scene;
  // The key is the mesh's name.
  std::map<std::string, MeshInfo> meshes;
};

// Reads a scene file, and asks the server about its meshes. What would fail every query on the
// scene with this filter fails here instead.
StatusOr<ServedScene> FindScene(const Client& client, const std::string& path,
                                const Filter& filter);

size_t InstanceCount(const Scene& scene);

}  // namespace trihit
