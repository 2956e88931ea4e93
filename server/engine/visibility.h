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

inline bool HidesTriangles(const Filter& filter) {
  return !filter.only_groups.empty() || !filter.skip_groups.empty() || filter.max_slope_degrees;
}

// Returns no filter if every triangle is visible.
StatusOr<std::optional<MeshFilter>> ResolveFilter(const IndexedMesh& mesh, const Filter& filter);

// What one query sees of a scene.
struct SceneView {
  static StatusOr<std::shared_ptr<const SceneView>> Create(const IndexedScene& scene,
                                                           const Filter& filter,
                                                           const ReportWork& report);

  std::optional<SceneFilter> filter;
  // A search gives each of these views a TriangleFilter, from the MeshFilter in the same place.
  std::vector<MeshView> direct;
  std::array<std::optional<MeshFilter>, SceneIndex::kMaxDirectInstances> direct_filters;
};

}  // namespace trihit
