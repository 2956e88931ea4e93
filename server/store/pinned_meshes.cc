#include "server/store/pinned_meshes.h"

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit {

StatusOr<const IndexedMesh*> PinnedMeshes::Pin(const std::string& name, uint64_t version,
                                               Catalog::Reader& catalog) {
  const auto [entry, is_new] = by_name_.try_emplace(name);
  MeshHandle& mesh = entry->second;
  if (is_new) mesh = catalog.Find(name);
  if (mesh == nullptr) return NoSuchMesh(name);
  if (version == 0 || version == mesh->info().version) return mesh.get();
  return MakeError(StatusCode::kAborted,
                   "mesh {} has version {}, and the query requires {}; upload that version, or set "
                   "mesh_version to 0 to accept any",
                   Quoted(name), FormatVersion(mesh->info().version), FormatVersion(version));
}

}  // namespace trihit
