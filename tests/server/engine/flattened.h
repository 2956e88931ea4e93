// The one mesh that a scene must answer as, made with nothing but Transform::Apply.

#pragma once

#include <string>
#include <vector>

#include "trihit/engine.h"

namespace trihit::testing {

class Flattened {
 public:
  Flattened(const Scene& scene, const SceneEngine::Meshes& meshes) {
    for (const Placement& placement : scene.placements) {
      const Engine& source = meshes.at(placement.mesh);
      mesh_.up_axis = source.mesh().up_axis;
      for (const Transform& transform : placement.transforms) Add(source, transform);
    }
  }

  // Each group of each instance is a group of its own.
  const Mesh& mesh() const { return mesh_; }

  // Returns the same query for the flattened mesh.
  Query Translate(Query query) const {
    const Filter& filter = query.filter;
    const auto has = [](const auto& list, const auto& value) {
      return std::ranges::count(list, value) > 0;
    };
    Filter flat = {.max_slope_degrees = filter.max_slope_degrees};
    for (size_t i = 0; i < groups_.size(); ++i) {
      const auto& [instance, group] = groups_[i];
      // Placing can close a group, but that does not make it a solid.
      if (has(filter.skip_instances, instance) || has(filter.skip_groups, group.name) ||
          (!filter.only_groups.empty() && !has(filter.only_groups, group.name)) ||
          (std::holds_alternative<Inside>(query.kind) && !group.closed)) {
        flat.skip_groups.push_back(mesh_.group_names[i]);
      }
    }
    query.filter = flat;
    return query;
  }

  // Returns a scene's result with the flattened mesh's indexes.
  Result Translate(Result result) const {
    for (size_t i = 0; i < result.outcomes.size(); ++i) {
      if (!result.outcomes[i].is_hit()) continue;
      const auto [triangle, group] = firsts_.at(result.instances.at(i));
      result.outcomes[i] = Outcome::Hit(triangle + result.outcomes[i].triangle());
      if (!result.groups.empty()) result.groups[i] += static_cast<int32_t>(group);
    }
    result.instances.clear();
    return result;
  }

 private:
  void Add(const Engine& source, const Transform& transform) {
    const auto first_vertex = static_cast<uint32_t>(mesh_.vertices.size());
    const auto first_group = static_cast<uint32_t>(groups_.size());
    for (const Group& group : source.info().groups) {
      groups_.emplace_back(firsts_.size(), group);
      mesh_.group_names.push_back(std::to_string(firsts_.size()) + "." + group.name);
    }
    firsts_.emplace_back(mesh_.triangles.size(), first_group);
    const Mesh& mesh = source.mesh();
    for (const Vec3& vertex : mesh.vertices) mesh_.vertices.push_back(transform.Apply(vertex));
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
      const auto [a, b, c] = mesh.triangles[i];
      mesh_.triangles.push_back({first_vertex + a, first_vertex + b, first_vertex + c});
      mesh_.groups.push_back(first_group + (mesh.groups.empty() ? 0 : mesh.groups[i]));
    }
  }

  Mesh mesh_;
  // Each instance's first triangle and first group.
  std::vector<std::pair<uint32_t, uint32_t>> firsts_;
  // Each group's instance, and what it was in its own mesh.
  std::vector<std::pair<uint32_t, Group>> groups_;
};

}  // namespace trihit::testing
