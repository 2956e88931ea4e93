#include "server/engine/visibility.h"

#include <algorithm>
#include <unordered_set>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

std::vector<uint32_t> FindGroups(const IndexedMesh& mesh, const std::vector<std::string>& names) {
  std::vector<uint32_t> groups;
  for (const std::string& name : names) {
    if (const std::optional<uint32_t> group = mesh.FindGroup(name)) groups.push_back(*group);
  }
  return groups;
}

// If `only` is empty, all groups are seen but those that the filter skips.
std::optional<MeshFilter> MakeMeshFilter(const IndexedMesh& mesh, const Filter& filter,
                                         std::vector<uint32_t> only) {
  MeshFilter made = {.slope = SlopeLimit(filter.max_slope_degrees)};
  const auto make_set = [](std::vector<uint32_t>& groups) {
    std::ranges::sort(groups);
    groups.erase(std::ranges::unique(groups).begin(), groups.end());
  };
  std::vector<uint32_t> skipped = FindGroups(mesh, filter.skip_groups);
  make_set(skipped);
  if (!only.empty()) {
    make_set(only);
    std::erase_if(only, [&](uint32_t group) { return std::ranges::binary_search(skipped, group); });
    made.groups = {std::move(only)};
  } else if (!skipped.empty()) {
    made.groups = {std::move(skipped), /*skipped=*/true};
  } else if (!made.slope.is_set()) {
    return std::nullopt;
  }
  return made;
}

Status CheckOnlyGroups(const IndexedScene& scene, const Filter& filter, const ReportWork& report) {
  constexpr int64_t kWorkToFindName = 3;
  std::unordered_set<std::string_view> missing(filter.only_groups.begin(),
                                               filter.only_groups.end());
  for (const IndexedMesh* mesh : scene.meshes()) {
    if (missing.empty()) break;
    const std::vector<Group>& groups = mesh->info().groups;
    if (!GoesOn(report, kWorkToFindName * std::min(std::ssize(groups), std::ssize(missing))))
      return GaveUp();
    if (groups.size() < missing.size()) {
      for (const Group& group : groups) missing.erase(group.name);
    } else {
      std::erase_if(missing,
                    [&](std::string_view name) { return mesh->FindGroup(name).has_value(); });
    }
  }
  for (const std::string& name : filter.only_groups) {
    if (!missing.contains(name)) continue;
    return InvalidArgument(
        "only_groups names {}, which none of the scene's meshes has; name one of their groups, "
        "such as {}",
        Quoted(name), Quoted(scene.parts()[0].mesh->info().groups[0].name));
  }
  return {};
}

}  // namespace

StatusOr<std::optional<MeshFilter>> ResolveFilter(const IndexedMesh& mesh, const Filter& filter) {
  if (!filter.skip_instances.empty())
    return InvalidArgument(
        "skip_instances is for a scene; to hide part of a mesh, use skip_groups");
  if (!HidesTriangles(filter)) return std::optional<MeshFilter>();
  std::vector<uint32_t> only = FindGroups(mesh, filter.only_groups);
  if (only.size() < filter.only_groups.size()) {
    const auto unknown = std::ranges::find_if(
        filter.only_groups, [&](const std::string& name) { return !mesh.FindGroup(name); });
    const std::vector<Group>& groups = mesh.info().groups;
    return InvalidArgument(
        "only_groups names {}, which the mesh does not have; name one of its {} groups, such as {}",
        Quoted(*unknown), groups.size(), Quoted(groups[0].name));
  }
  return MakeMeshFilter(mesh, filter, std::move(only));
}

StatusOr<std::shared_ptr<const SceneView>> SceneView::Create(const IndexedScene& scene,
                                                             const Filter& filter,
                                                             const ReportWork& report) {
  const SceneIndex& index = scene.index();
  for (const uint32_t instance : filter.skip_instances) {
    if (instance >= index.instances.size()) {
      return InvalidArgument(
          "skip_instances names instance {}, but the scene has {} (numbers start at 0)", instance,
          index.instances.size());
    }
  }
  TRIHIT_RETURN_IF_ERROR(CheckOnlyGroups(scene, filter, report));

  auto view = std::make_shared<SceneView>();
  if (HidesTriangles(filter) || !filter.skip_instances.empty()) view->filter.emplace(filter);
  for (const uint32_t instance : index.direct) {
    const IndexedMesh& mesh = scene.MeshOf(instance);
    std::vector<uint32_t> only = FindGroups(mesh, filter.only_groups);
    if (only.empty() != filter.only_groups.empty() ||
        (view->filter && !view->filter->MaySee(instance, mesh.mesh())))
      continue;
    view->direct_filters[view->direct.size()] = MakeMeshFilter(mesh, filter, std::move(only));
    view->direct.push_back({mesh.mesh(), mesh.index(), nullptr, instance});
  }
  return std::shared_ptr<const SceneView>(std::move(view));
}

}  // namespace trihit
