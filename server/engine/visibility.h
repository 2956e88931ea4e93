// Resolves a query's filter against a mesh or a scene.

#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <unordered_set>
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

// Looks for a filter's only_groups in a scene's meshes. That can take long, so it goes a mesh at a
// time. It refers to the filter.
class GroupNameSearch {
 public:
  explicit GroupNameSearch(const Filter& filter)
      : missing_(filter.only_groups.begin(), filter.only_groups.end()) {}

  // Spends `work`, in the units of PreparedQuery::Answer, and returns whether the search has ended.
  bool Advance(const IndexedScene& scene, int64_t& work);
  bool IsMissing(std::string_view name) const { return missing_.contains(name); }

 private:
  std::unordered_set<std::string_view> missing_;
  size_t next_mesh_ = 0;
};

// What one query sees of a scene.
struct SceneView {
  static StatusOr<std::shared_ptr<const SceneView>> Create(const IndexedScene& scene,
                                                           const Filter& filter,
                                                           GroupNameSearch names);

  std::optional<SceneFilter> filter;
  // A search gives each of these views a TriangleFilter, from the MeshFilter in the same place.
  std::vector<MeshView> direct;
  std::array<std::optional<MeshFilter>, SceneIndex::kMaxDirectInstances> direct_filters;
};

}  // namespace trihit
