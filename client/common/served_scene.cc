#include "client/common/served_scene.h"

#include <set>

#include "client/common/exit_status.h"
#include "client/common/quantities.h"
#include "client/common/scene_file.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

StatusOr<Scene> ReadSceneFile(const std::string& path) {
  TRIHIT_ASSIGN_OR_RETURN(formats::Input input, formats::Input::Open(path));
  return ReadScene(input, [&](std::string_view warning) {
    ReportWarning(fmt::format("{}: {}", Printable(path), warning));
  });
}

Status CheckInstances(const Scene& scene, const Filter& filter) {
  const size_t count = InstanceCount(scene);
  for (const uint32_t instance : filter.skip_instances) {
    if (instance < count) continue;
    return InvalidArgument("there is no instance {} to skip; the scene has {}, numbered from 0",
                           instance, Counted(count, "instance"));
  }
  return {};
}

}  // namespace

MeshInfo ServedScene::Summary() const {
  MeshInfo summary = {.up_axis = meshes.begin()->second.up_axis};
  std::set<std::string_view> seen;
  for (const auto& [name, info] : meshes) {
    for (const Group& group : info.groups) {
      if (seen.insert(group.name).second) summary.groups.push_back({group.name});
    }
  }
  return summary;
}

StatusOr<ServedScene> FindScene(const Client& client, const std::string& path,
                                const Filter& filter) {
  const std::string file = Printable(path);
  StatusOr<Scene> scene = ReadSceneFile(path);
  TRIHIT_RETURN_IF_ERROR(WithContext(file, scene.status()));
  TRIHIT_RETURN_IF_ERROR(WithContext(file, CheckInstances(*scene, filter)));
  ServedScene served = {*std::move(scene)};
  for (size_t i = 0; i < served.scene.placements.size(); ++i) {
    const std::string& name = served.scene.placements[i].mesh;
    if (served.meshes.contains(name)) continue;
    StatusOr<MeshInfo> info = client.GetMesh(name);
    if (info.status().code() == StatusCode::kNotFound) {
      return WithContext(fmt::format("{}: placements[{}]", file, i),
                         SuggestMesh(client, name, info.status()));
    }
    TRIHIT_ASSIGN_OR_RETURN(served.meshes[name], std::move(info));
  }
  const Segment origin = {};
  const MeshQuery probe = {.query = {Raycast{{&origin, 1}}}, .scene = &served.scene};
  TRIHIT_RETURN_IF_ERROR(WithContext(file, client.Run({&probe, 1}).results[0].status()));
  MeshInfo summary = served.Summary();
  summary.name = path;
  TRIHIT_RETURN_IF_ERROR(CheckGroups(summary, filter, "scene"));
  return served;
}

size_t InstanceCount(const Scene& scene) {
  size_t count = 0;
  for (const Placement& placement : scene.placements) count += placement.transforms.size();
  return count;
}

}  // namespace trihit
