// Resolves a query's filter against a mesh or a scene.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/engine/indexed_scene.h"
#include "server/search/search.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

// Returns no filter if every triangle is visible.
StatusOr<std::optional<TriangleFilter>> ResolveFilter(const IndexedMesh& mesh,
                                                      const Filter& filter);

// What one query sees of a scene. Its views point at its own filters, so it cannot move.
struct SceneView {
  static StatusOr<std::shared_ptr<const SceneView>> Create(const IndexedScene& scene,
                                                           const Filter& filter);

  // Returns the most names that Create looks up, so that a caller can tell beforehand whether it is
  // quick.
  static uint64_t MaxLookups(const IndexedScene& scene, const Filter& filter);

  std::optional<SceneFilter> filter;
  std::vector<MeshView> direct;
  std::array<std::optional<TriangleFilter>, SceneIndex::kMaxDirectInstances> direct_filters;
};

}  // namespace trihit
