#pragma once

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "proto/model/mesh_validation.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit {

// Returns, for each group, whether the filter lets it through.
inline std::vector<bool> VisibleGroups(const Mesh& mesh, const Filter& filter) {
  const std::set<std::string_view> only(filter.only_groups.begin(), filter.only_groups.end());
  const std::set<std::string_view> skip(filter.skip_groups.begin(), filter.skip_groups.end());
  const auto is_visible = [&](std::string_view name) {
    return (only.empty() || only.contains(name)) && !skip.contains(name);
  };
  if (mesh.group_names.empty()) return {is_visible(kDefaultGroupName)};
  std::vector<bool> visible(mesh.group_names.size());
  std::transform(mesh.group_names.begin(), mesh.group_names.end(), visible.begin(), is_visible);
  return visible;
}

}  // namespace trihit
