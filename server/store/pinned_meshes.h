#pragma once

#include <map>
#include <memory_resource>
#include <string>
#include <string_view>

#include "server/store/catalog.h"

namespace trihit {

// The meshes of one request. Each name is looked up once, so all of the request's queries and
// scenes see one version.
class PinnedMeshes {
 public:
  // `name` must stay valid until Clear. A `version` of 0 accepts any. Fails with kNotFound or
  // kAborted.
  StatusOr<const IndexedMesh*> Pin(const std::string& name, uint64_t version,
                                   Catalog::Reader& catalog);

  // Releases the meshes, and keeps its own memory for the next request.
  void Clear() { by_name_.clear(); }

 private:
  std::pmr::unsynchronized_pool_resource memory_;
  // The handle is null for a mesh that does not exist.
  std::pmr::map<std::string_view, MeshHandle> by_name_{&memory_};
};

}  // namespace trihit
