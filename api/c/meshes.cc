// Queriers, their meshes, and scenes of those.

#include <algorithm>

#include "api/c/boundary.h"
#include "proto/codec/trimesh.h"
#include "proto/model/contract_limits.h"

namespace trihit::c {
namespace {

// These are the sizes of the first release, which no struct may change but by growing at its end.
static_assert(sizeof(void*) != 8 || (sizeof(trihit_options) == 72 && sizeof(trihit_mesh) == 64 &&
                                     sizeof(trihit_mesh_info) == 40));

std::string TextOf(const char* text) { return text != nullptr ? text : ""; }

StatusOr<Querier> CreateQuerier(const trihit_options& given) {
  QuerierOptions options;
  if (given.hold_meshes != 0) options.engine.emplace();
  if (given.servers == nullptr) return Querier::Create(options);
  ClientOptions& client = options.client.emplace(
      ClientOptions{given.servers, TextOf(given.token), TextOf(given.token_file)});
  if (given.max_in_flight != 0) client.max_in_flight = given.max_in_flight;
  const std::array tls = {given.tls_ca_file, given.tls_cert_file, given.tls_key_file,
                          given.tls_server_name};
  if (given.use_tls != 0 || std::ranges::any_of(tls, [](auto* text) { return text != nullptr; }))
    client.tls = {TextOf(tls[0]), TextOf(tls[1]), TextOf(tls[2]), TextOf(tls[3])};
  return Querier::Create(options);
}

template <typename Element>
Status CopyArray(const void* data, size_t count, size_t limit, std::string_view name,
                 std::vector<Element>& out) {
  TRIHIT_ASSIGN_OR_RETURN(const auto given, ArrayOf<Element>(data, count, limit, name));
  out.assign(given.begin(), given.end());
  return {};
}

StatusOr<Mesh> ReadMesh(const trihit_mesh* from) {
  TRIHIT_ASSIGN_OR_RETURN(const trihit_mesh given, Read(from, "mesh"));
  Mesh mesh = {.up_axis = static_cast<UpAxis>(given.up_axis)};
  const size_t triangles = given.triangle_count;
  TRIHIT_RETURN_IF_ERROR(
      CopyArray(given.vertices, given.vertex_count, kMaxVertices, "vertices", mesh.vertices));
  TRIHIT_RETURN_IF_ERROR(
      CopyArray(given.indices, triangles, kMaxTriangles, "indices", mesh.triangles));
  TRIHIT_RETURN_IF_ERROR(
      ReadNames(given.group_names, given.group_count, kMaxGroups, "group_names", mesh.group_names));
  if (given.groups != nullptr) mesh.groups.assign(given.groups, given.groups + triangles);
  return mesh;
}

void Describe(MeshInfo described, trihit_mesh_info& info) {
  thread_local std::vector<Group> groups;
  thread_local std::vector<const char*> names;
  groups = std::move(described.groups);
  names.clear();
  for (const Group& group : groups) names.push_back(group.name.c_str());
  info = {info.size,         static_cast<uint32_t>(described.up_axis),
          described.version, described.triangle_count,
          names.data(),      names.size()};
}

// Checks every argument before `call` changes anything.
trihit_code AboutMesh(trihit_querier* querier, const char* name, trihit_mesh_info* info,
                      const auto& call) {
  return Guard([&]() -> Status {
    if (querier == nullptr) return Null("querier");
    if (name == nullptr) return Null("name");
    if (info != nullptr) TRIHIT_RETURN_IF_ERROR(Clear(info, "info"));
    TRIHIT_ASSIGN_OR_RETURN(MeshInfo described, call(querier->querier));
    if (info != nullptr) Describe(std::move(described), *info);
    return {};
  });
}

}  // namespace
}  // namespace trihit::c

// The C API's functions cannot be in a namespace.
using namespace trihit;     // NOLINT(google-build-using-namespace)
using namespace trihit::c;  // NOLINT(google-build-using-namespace)

trihit_code trihit_querier_create(const trihit_options* options, trihit_querier** querier) {
  return Guard([&]() -> Status {
    if (querier == nullptr) return Null("querier");
    *querier = nullptr;
    TRIHIT_ASSIGN_OR_RETURN(const trihit_options given, Read(options, "options"));
    TRIHIT_ASSIGN_OR_RETURN(Querier made, CreateQuerier(given));
    *querier = new trihit_querier{std::move(made)};
    return {};
  });
}

void trihit_querier_destroy(trihit_querier* querier) { delete querier; }

trihit_code trihit_connect(trihit_querier* querier, int64_t timeout_micros) {
  return Guard([&] {
    return querier == nullptr ? Null("querier") : querier->querier.Connect(Timeout(timeout_micros));
  });
}

trihit_code trihit_put_mesh(trihit_querier* querier, const char* name, const trihit_mesh* mesh,
                            trihit_mesh_info* info) {
  return AboutMesh(querier, name, info, [&](const Querier& target) -> StatusOr<MeshInfo> {
    TRIHIT_ASSIGN_OR_RETURN(const Mesh read, ReadMesh(mesh));
    return target.PutMesh(name, read);
  });
}

trihit_code trihit_put_mesh_file(trihit_querier* querier, const char* name, const char* path,
                                 trihit_mesh_info* info) {
  return AboutMesh(querier, name, info, [&](const Querier& target) -> StatusOr<MeshInfo> {
    if (path == nullptr) return Null("path");
    TRIHIT_ASSIGN_OR_RETURN(const Mesh read, ReadTrimesh(path));
    return target.PutMesh(name, read);
  });
}

trihit_code trihit_get_mesh(trihit_querier* querier, const char* name, trihit_mesh_info* info) {
  return AboutMesh(querier, name, info,
                   [&](const Querier& target) { return target.GetMesh(name); });
}

trihit_code trihit_delete_mesh(trihit_querier* querier, const char* name) {
  return Guard([&] {
    if (querier == nullptr) return Null("querier");
    return name == nullptr ? Null("name") : querier->querier.DeleteMesh(name);
  });
}

trihit_code trihit_scene_create(trihit_scene** scene) {
  return Guard([&] {
    if (scene == nullptr) return Null("scene");
    *scene = nullptr;
    *scene = new trihit_scene;
    return Status();
  });
}

void trihit_scene_destroy(trihit_scene* scene) { delete scene; }

trihit_code trihit_scene_place(trihit_scene* scene, size_t index, const char* mesh,
                               uint64_t mesh_version, const float* transforms,
                               size_t instance_count) {
  return Guard([&]() -> Status {
    if (scene == nullptr) return Null("scene");
    if (mesh == nullptr) return Null("mesh");
    std::vector<Placement>& placements = scene->scene.placements;
    if (index > placements.size() || index >= kMaxPlacements) {
      return InvalidArgument("index is {}, but the scene has {} placements, and at most {}", index,
                             placements.size(), kMaxPlacements);
    }
    TRIHIT_ASSIGN_OR_RETURN(const auto given, ArrayOf<Transform>(transforms, instance_count,
                                                                 kMaxInstances, "transforms"));
    if (index == placements.size()) placements.emplace_back();
    placements[index].mesh = mesh;
    placements[index].mesh_version = mesh_version;
    placements[index].transforms.assign(given.begin(), given.end());
    return {};
  });
}

trihit_code trihit_make_transform(const float position[3], const float rotation[4],
                                  const float scale[3], float transform[12]) {
  return Guard([&] {
    if (position == nullptr || rotation == nullptr || scale == nullptr || transform == nullptr)
      return Null("an argument");
    const Transform made = Transform::FromParts(
        {position[0], position[1], position[2]},
        {rotation[0], rotation[1], rotation[2], rotation[3]}, {scale[0], scale[1], scale[2]});
    std::ranges::copy(made.rows, transform);
    return Status();
  });
}
