#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "proto/model/mesh_validation.h"
#include "server/search/slope_limit.h"
#include "trihit/query.h"

namespace trihit {

// Decides which placed triangles one query sees. It compares names when a triangle is met, so its
// size and the time to make it do not depend on how many meshes the scene has.
class SceneFilter {
 public:
  explicit SceneFilter(const Filter& filter)
      : only_(filter.only_groups),
        skipped_(filter.skip_groups),
        skipped_instances_(filter.skip_instances),
        slope_(filter.max_slope_degrees) {
    std::ranges::sort(only_);
    std::ranges::sort(skipped_);
    std::ranges::sort(skipped_instances_);
  }

  // Returns false only if none of the instance's triangles is seen.
  bool MaySee(uint32_t instance, const Mesh& mesh) const {
    return !std::ranges::binary_search(skipped_instances_, instance) &&
           (mesh.group_names.size() > 1 || SeesGroup(mesh, 0));
  }

  // The instance must be one that MaySee allows.
  bool Sees(const Mesh& mesh, uint32_t triangle, const Corners& placed) const {
    return SeesGroup(mesh, GroupOf(mesh, triangle)) && slope_.Allows(placed);
  }

  bool operator==(const SceneFilter&) const = default;

 private:
  bool SeesGroup(const Mesh& mesh, uint32_t group) const {
    const std::string_view name =
        mesh.group_names.empty() ? kDefaultGroupName : mesh.group_names[group];
    return (only_.empty() || std::ranges::binary_search(only_, name, std::less())) &&
           !std::ranges::binary_search(skipped_, name, std::less());
  }

  // All three are sorted.
  std::vector<std::string> only_;
  std::vector<std::string> skipped_;
  std::vector<uint32_t> skipped_instances_;
  SlopeLimit slope_;
};

}  // namespace trihit
