#include "client/formats/mesh/mesh_builder.h"

#include <algorithm>
#include <cmath>

#include "client/formats/mesh/polygon.h"
#include "client/formats/text/encoding.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"

namespace trihit::formats {
namespace {

Status TooLarge(size_t limit, std::string_view things) {
  return MakeError(StatusCode::kResourceExhausted, "a mesh may have at most {} {}; split it", limit,
                   things);
}

bool IsFlatInZ(const Mesh& mesh) {
  const float z = mesh.vertices[mesh.triangles[0][0]].z;
  return std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle, [&](uint32_t i) { return mesh.vertices[i].z == z; });
  });
}

}  // namespace

Status MeshBuilder::AddVertex(double x, double y, double z) {
  const double scale = options_.scale;
  for (const double coordinate : {x, y, z}) {
    if (std::abs(coordinate * scale) <= kMaxCoordinate) continue;
    if (!std::isfinite(coordinate)) {
      return InvalidArgument("a coordinate is not finite: ({:g}, {:g}, {:g})", x, y, z);
    }
    return InvalidArgument("the coordinate {:g} is beyond +-1e9; scale the mesh down",
                           coordinate * scale);
  }
  if (vertex_count() == kMaxVertices) return TooLarge(kMaxVertices, "vertices");
  mesh_.vertices.push_back({static_cast<float>(x * scale), static_cast<float>(y * scale),
                            static_cast<float>(z * scale)});
  return {};
}

Status MeshBuilder::AddFace(std::span<const uint32_t> corners) {
  if (corners.size() < 3) {
    return InvalidArgument("a face has {} corners and needs 3; is the file cut off?",
                           corners.size());
  }
  if (mesh_.triangles.size() + corners.size() - 2 > kMaxTriangles) {
    return TooLarge(kMaxTriangles, "triangles");
  }
  if (!group_) TRIHIT_RETURN_IF_ERROR(EnterGroup());
  const size_t first = mesh_.triangles.size();
  if (corners.size() == 3) {
    mesh_.triangles.push_back({corners[0], corners[1], corners[2]});
  } else {
    TRIHIT_RETURN_IF_ERROR(AddPolygon(corners));
  }
  if (mirrored_ != options_.flip_winding) {
    for (Triangle& added : std::span(mesh_.triangles).subspan(first)) std::swap(added[1], added[2]);
  }
  return {};
}

Status MeshBuilder::AddPolygon(std::span<const uint32_t> corners) {
  const Cut cut = CutPolygon(mesh_.vertices, corners, mesh_.triangles);
  if (cut == Cut::kTangled) ++tangled_faces_;
  if (cut != Cut::kTooIntricate) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "a concave face with {} corners is too intricate to cut; export it as triangles",
                   corners.size());
}

Status MeshBuilder::AddStrip(std::span<const uint32_t> corners) {
  for (size_t i = 0; i + 2 < corners.size(); ++i) {
    const size_t odd = i % 2;
    TRIHIT_RETURN_IF_ERROR(
        AddFace(Triangle{corners[i], corners[i + 1 + odd], corners[i + 2 - odd]}));
  }
  return {};
}

bool MeshBuilder::GroupsByObject() const {
  return options_.group_by == GroupBy::kDefault || options_.group_by == GroupBy::kObject;
}

void MeshBuilder::SetObject(std::string_view name) {
  if (GroupsByObject()) SetGroupName(name);
}

void MeshBuilder::SetMaterial(std::string_view name) {
  if (options_.group_by == GroupBy::kMaterial) SetGroupName(name);
}

Status MeshBuilder::DeclareGroup(const std::string& name) {
  if (!GroupsByObject()) return {};
  const std::string current = group_name_;
  SetGroupName(name);
  TRIHIT_RETURN_IF_ERROR(EnterGroup());
  SetGroupName(current);
  return {};
}

void MeshBuilder::SetGroupName(std::string_view name) {
  name = TruncateUtf8(name, kComparedNameBytes);
  if (too_many_groups_ || name == group_name_) return;
  if (group_) mesh_.groups.resize(mesh_.triangles.size(), *group_);
  group_.reset();
  group_name_ = name;
}

Status MeshBuilder::EnterGroup() {
  has_named_group_ |= !group_name_.empty();
  const std::string wanted = ToUtf8(group_name_.empty() ? kDefaultGroupName : group_name_);
  const auto [entry, is_new] = group_indices_.try_emplace(wanted, mesh_.group_names.size());
  group_ = entry->second;
  if (!is_new) return {};
  if (*group_ == kMaxGroups) {
    if (options_.group_by != GroupBy::kDefault) {
      return InvalidArgument("a mesh may have at most {} groups; merge some, or group another way",
                             kMaxGroups);
    }
    too_many_groups_ = true;
    Warn(fmt::format("a mesh may have at most {} groups, so all objects are in one", kMaxGroups));
    return {};
  }
  std::string name(TruncateUtf8(wanted, kMaxNameBytes));
  for (size_t number = *group_; !taken_names_.insert(name).second; number += kMaxGroups) {
    const std::string suffix = fmt::format("~{}", number);
    name = std::string(TruncateUtf8(wanted, kMaxNameBytes - suffix.size())) + suffix;
  }
  if (name != wanted) {
    Warn(fmt::format("a group's name may have {} bytes, so one is now {}", kMaxNameBytes,
                     Quoted(name)));
  }
  mesh_.group_names.push_back(std::move(name));
  return {};
}

void MeshBuilder::Warn(std::string_view warning) const {
  if (options_.on_warning) options_.on_warning(warning);
}

StatusOr<Mesh> MeshBuilder::Finish() && {
  if (mesh_.triangles.empty()) {
    return InvalidArgument("there are no triangles{}; export the faces of the mesh",
                           mesh_.vertices.empty() ? "" : ", only points or lines");
  }
  if (!has_named_group_ || too_many_groups_) {
    mesh_.group_names = {};
    mesh_.groups = {};
  } else if (group_) {
    mesh_.groups.resize(mesh_.triangles.size(), *group_);
  }
  if (options_.group_by == GroupBy::kMaterial && !has_named_group_) {
    Warn("there are no materials to group by");
  }
  if (tangled_faces_ > 0) {
    Warn(fmt::format("faces that cross themselves give overlapping triangles; there are {}",
                     tangled_faces_));
  }
  mesh_.up_axis = options_.up_axis.value_or(
      stored_up_axis_.value_or(IsFlatInZ(mesh_) ? UpAxis::kZ : UpAxis::kY));
  return std::move(mesh_);
}

}  // namespace trihit::formats
