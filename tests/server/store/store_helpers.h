#pragma once

#include <string>

#include "server/store/mesh_store.h"

namespace trihit::testing {

inline UploadPlan PlanFor(const std::string& name, const Mesh& mesh) {
  return {name, mesh.vertices.size(), mesh.triangles.size()};
}

inline Status Put(MeshStore& store, const std::string& name, const Mesh& mesh) {
  StatusOr<MeshStore::Admission> admission = store.Admit(PlanFor(name, mesh));
  if (!admission.ok()) return admission.status();
  return store.Put(std::move(*admission), mesh, false).status();
}

// 0 if there is no such mesh.
inline uint64_t VersionOf(const MeshStore& store, const std::string& name) {
  const MeshHandle mesh = store.catalog().Find(name);
  return mesh ? mesh->info().version : 0;
}

}  // namespace trihit::testing
