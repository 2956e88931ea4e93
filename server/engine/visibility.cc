#include "server/engine/visibility.h"

#include <algorithm>
#include <unordered_set>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

bool HidesTriangles(const Filter& filter) {
  return !filter.only_groups.empty() || !filter.skip_groups.empty() || filter.max_slope_degrees;
}

std::vector<uint32_t> FindGroups(const IndexedMesh& mesh, const std::vector<std::string>& names) {
  std::vector<uint32_t> groups;
  for (const std::string& name : names) {
    if (const std::optional<uint32_t> group = mesh.FindGroup(name)) groups.push_back(*group);
  }
  return groups;
}

// For each mesh, it goes through the mesh's groups or the missing names, whichever are fewer.
Status CheckOnlyGroups(const IndexedScene& scene, const std::vector<std::string>& names) {
  std::unordered_set<std::string_view> missing(names.begin(), names.end());
  for (const IndexedMesh* mesh : scene.meshes()) {
    if (mesh->info().groups.size() < missing.size()) {
      for (const Group& group : mesh->info().groups) missing.erase(group.name);
    } else {
      std::erase_if(missing,
                    [&](std::string_view name) { return mesh->FindGroup(name).has_value(); });
    }
  }
  if (missing.empty()) return {};
  return InvalidArgument(
      "only_groups names {}, which none of the scene's meshes has; name one of their groups, such "
      "as {}",
      Quoted(*std::ranges::find_if(
          names, [&](const std::string& name) { return missing.contains(name); })),
      Quoted(scene.parts()[0].mesh->info().groups[0].name));
}

}  // namespace

StatusOr<std::optional<TriangleFilter>> ResolveFilter(const IndexedMesh& mesh,
                                                      const Filter& filter) {
  if (!filter.skip_instances.empty())
    return InvalidArgument(
        "skip_instances is for a scene; to hide part of a mesh, use skip_groups");
  if (!HidesTriangles(filter)) return std::optional<TriangleFilter>();
  std::vector<uint32_t> only = FindGroups(mesh, filter.only_groups);
  if (only.size() < filter.only_groups.size()) {
    const auto unknown = std::ranges::find_if(
        filter.only_groups, [&](const std::string& name) { return !mesh.FindGroup(name); });
    const std::vector<Group>& groups = mesh.info().groups;
    return InvalidArgument(
        "only_groups names {}, which the mesh does not have; name one of its {} groups, such as {}",
        Quoted(*unknown), groups.size(), Quoted(groups[0].name));
  }
  return std::optional(TriangleFilter(mesh.mesh(), std::move(only),
                                      FindGroups(mesh, filter.skip_groups),
                                      filter.max_slope_degrees));
}

StatusOr<std::shared_ptr<const SceneView>> SceneView::Create(const IndexedScene& scene,
                                                             const Filter& filter) {
  const SceneIndex& index = scene.index();
  for (const uint32_t instance : filter.skip_instances) {
    if (instance >= index.instances.size()) {
      return InvalidArgument(
          "skip_instances names instance {}, but the scene has {} (numbers start at 0)", instance,
          index.instances.size());
    }
  }
  if (!filter.only_groups.empty())
    TRIHIT_RETURN_IF_ERROR(CheckOnlyGroups(scene, filter.only_groups));

  auto view = std::make_shared<SceneView>();
  if (HidesTriangles(filter) || !filter.skip_instances.empty()) view->filter.emplace(filter);
  for (const uint32_t instance : index.direct) {
    const IndexedMesh& mesh = scene.MeshOf(instance);
    std::vector<uint32_t> only = FindGroups(mesh, filter.only_groups);
    if (only.empty() != filter.only_groups.empty() ||
        (view->filter && !view->filter->MaySee(instance, mesh.mesh())))
      continue;
    std::optional<TriangleFilter>& own = view->direct_filters[view->direct.size()];
    if (HidesTriangles(filter))
      own.emplace(mesh.mesh(), std::move(only), FindGroups(mesh, filter.skip_groups),
                  filter.max_slope_degrees);
    view->direct.push_back({mesh.mesh(), mesh.index(), own ? &*own : nullptr, instance});
  }
  return std::shared_ptr<const SceneView>(std::move(view));
}

uint64_t SceneView::MaxLookups(const IndexedScene& scene, const Filter& filter) {
  const uint64_t only = filter.only_groups.size();
  return only * scene.meshes().size() +
         (only + filter.skip_groups.size()) * (scene.index().direct.size() + 1);
}

}  // namespace trihit
