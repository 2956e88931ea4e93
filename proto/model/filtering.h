// The rules of a filter that the engine shares with the programs that must see the same triangles.

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "proto/model/mesh_validation.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit {

// This is added to a slope limit, so that a ramp built at 45 degrees passes a limit of 45.
inline constexpr double kSpareDegrees = 0.001;

inline uint32_t GroupOf(const Mesh& mesh, size_t triangle) {
  return mesh.groups.empty() ? 0 : mesh.groups[triangle];
}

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

// Returns the triangle's normal, with a length of twice its area.
inline std::array<double, 3> AreaVector(const Mesh& mesh, const Triangle& triangle) {
  const auto edge = [&](size_t corner) {
    const Vec3& from = mesh.vertices[triangle[0]];
    const Vec3& to = mesh.vertices[triangle[corner]];
    return std::array{double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  };
  const auto [ux, uy, uz] = edge(1);
  const auto [vx, vy, vz] = edge(2);
  return {uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx};
}

}  // namespace trihit
