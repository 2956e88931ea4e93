#include "proto/model/mesh_validation.h"

#include <algorithm>
#include <unordered_set>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit {
namespace {

bool IsLetterOrDigit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

Status ValidateGroupNames(std::span<const std::string> names) {
  if (names.size() > kMaxGroups) {
    return InvalidArgument("the mesh has {} groups, and the limit is {}; merge some", names.size(),
                           kMaxGroups);
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    if (name.empty() || name.size() > kMaxNameBytes || !IsValidUtf8(name)) {
      return InvalidArgument("group {} is named {}; use 1 to {} bytes of UTF-8", seen.size(),
                             Quoted(name), kMaxNameBytes);
    }
    if (!seen.insert(name).second) {
      return InvalidArgument("two groups are named {}; each needs its own name", Quoted(name));
    }
  }
  return {};
}

Status ValidateGroups(const Mesh& mesh) {
  if (mesh.groups.size() != (mesh.group_names.empty() ? 0 : mesh.triangles.size())) {
    return InvalidArgument(
        "{} triangles and {} group names come with {} group indices; give one index for each "
        "triangle, or neither names nor indices",
        mesh.triangles.size(), mesh.group_names.size(), mesh.groups.size());
  }
  for (size_t i = 0; i < mesh.groups.size(); ++i) {
    if (mesh.groups[i] >= mesh.group_names.size()) {
      return InvalidArgument(
          "triangle {} is in group {}, but the mesh has {} groups (indices start at 0)", i,
          mesh.groups[i], mesh.group_names.size());
    }
  }
  return {};
}

}  // namespace

Status ValidateMeshName(std::string_view name) {
  const auto allowed = [](char c) {
    return IsLetterOrDigit(c) || c == '.' || c == '_' || c == '-';
  };
  if (!name.empty() && name.size() <= kMaxNameBytes && IsLetterOrDigit(name[0]) &&
      std::all_of(name.begin(), name.end(), allowed)) {
    return {};
  }
  return InvalidArgument(
      "{} is not a mesh name; use 1 to {} of A-Z, a-z, 0-9, '.', '_' and '-', starting with a "
      "letter or digit",
      Quoted(name), kMaxNameBytes);
}

Status ValidateMeshShape(size_t vertex_count, size_t triangle_count,
                         std::span<const std::string> group_names) {
  if (triangle_count == 0) return InvalidArgument("the mesh has no triangles; it needs at least 1");
  if (triangle_count > kMaxTriangles || vertex_count > kMaxVertices) {
    return MakeError(
        StatusCode::kResourceExhausted,
        "the mesh has {} triangles and {} vertices, and the limits are {} and {}; split it",
        triangle_count, vertex_count, kMaxTriangles, kMaxVertices);
  }
  return ValidateGroupNames(group_names);
}

Status ValidateMesh(const Mesh& mesh) {
  if (mesh.up_axis != UpAxis::kY && mesh.up_axis != UpAxis::kZ) {
    return InvalidArgument("the up axis is {}; use Y or Z", static_cast<int>(mesh.up_axis));
  }
  TRIHIT_RETURN_IF_ERROR(
      ValidateMeshShape(mesh.vertices.size(), mesh.triangles.size(), mesh.group_names));
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const auto [x, y, z] = mesh.vertices[i];
    if (!IsValidCoordinate(x) || !IsValidCoordinate(y) || !IsValidCoordinate(z)) {
      return InvalidArgument("vertex {} is ({}, {}, {}); each coordinate must be within +-1e9", i,
                             x, y, z);
    }
  }
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    if (const uint32_t last = std::max({a, b, c}); last >= mesh.vertices.size()) {
      return InvalidArgument(
          "triangle {} uses vertex {}, but the mesh has {} vertices (indices start at 0)", i, last,
          mesh.vertices.size());
    }
  }
  return ValidateGroups(mesh);
}

}  // namespace trihit
