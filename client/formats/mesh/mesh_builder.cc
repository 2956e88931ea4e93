#include "client/formats/mesh/mesh_builder.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "client/formats/mesh/polygon.h"
#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"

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

float MeshBuilder::Round(double coordinate) {
  const auto rounded = static_cast<float>(coordinate);
  if (std::abs(rounded) <= kMaxCoordinate)
    rounding_ = std::max(rounding_, std::abs(rounded - coordinate));
  return rounded;
}

Status MeshBuilder::AddVertex(double x, double y, double z) {
  if (vertex_count() == kMaxVertices) return TooLarge(kMaxVertices, "vertices");
  std::array at = {x, y, z};
  for (size_t axis = 0; axis < at.size(); ++axis) {
    if (options_.origin) at[axis] -= (*options_.origin)[axis];
    at[axis] *= options_.scale;
  }
  if (!std::ranges::all_of(at, [](double c) { return std::abs(c) <= kMaxCoordinate; }))
    return AddBadVertex(at[0], at[1], at[2]);
  mesh_.vertices.push_back({Round(at[0]), Round(at[1]), Round(at[2])});
  return {};
}

Status MeshBuilder::AddBadVertex(double x, double y, double z) {
  constexpr size_t kMaxExplained = 1000;
  Status problem =
      std::isfinite(x + y + z)
          ? InvalidArgument("({:g}, {:g}, {:g}) is beyond +-1e9; use --scale or --origin", x, y, z)
          : InvalidArgument("a coordinate is not finite: ({:g}, {:g}, {:g})", x, y, z);
  if (!here_) return problem;
  if (bad_vertices_.size() < kMaxExplained) bad_vertices_[vertex_count()] = here_(problem);
  mesh_.vertices.push_back({NAN, NAN, NAN});
  return {};
}

Status MeshBuilder::CheckCorners(std::span<const uint32_t> corners) const {
  for (const uint32_t corner : corners) {
    if (!std::isnan(mesh_.vertices[corner].x)) continue;
    const auto known = bad_vertices_.find(corner);
    return InvalidArgument("a face uses a bad vertex: {}",
                           known != bad_vertices_.end() ? known->second.message()
                                                        : "it is not finite, or beyond +-1e9");
  }
  return {};
}

Status MeshBuilder::AddFace(std::span<const uint32_t> corners) {
  if (corners.size() < 3) {
    Status problem = InvalidArgument("a face has {} corners and needs 3", corners.size());
    if (!here_) return problem;
    if (short_faces_++ == 0) first_short_face_ = here_(problem);
    return {};
  }
  if (!bad_vertices_.empty()) TRIHIT_RETURN_IF_ERROR(CheckCorners(corners));
  if (mesh_.triangles.size() + corners.size() - 2 > kMaxTriangles) {
    return TooLarge(kMaxTriangles, "triangles");
  }
  TRIHIT_RETURN_IF_ERROR(groups_.BeforeFace());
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

void MeshBuilder::Warn(std::string_view warning) const {
  if (options_.on_warning) options_.on_warning(warning);
}

// Rounding is worth a warning if it is coarse, or if it shows and an origin would cure it.
void MeshBuilder::WarnOfRounding() const {
  constexpr double kCoarse = 0.05;
  constexpr double kNoticeable = 0.002;
  double extent = 0;
  double offset = 0;
  std::array<double, 3> origin = options_.origin.value_or(std::array<double, 3>{});
  for (size_t i = 0; const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    float low = INFINITY;
    float high = -INFINITY;
    for (const Vec3& vertex : mesh_.vertices) {
      low = std::min(low, vertex.*axis);
      high = std::max(high, vertex.*axis);
    }
    extent = std::max<double>(extent, high - low);
    offset = std::max<double>({offset, -low, high});
    origin[i++] += std::round((double{low} + high) / 2 / options_.scale) + 0.0;
  }
  const bool is_off_centre = offset > 4 * extent && offset > 8;
  if (rounding_ <= (is_off_centre ? std::min(kNoticeable, extent / 1000) : kCoarse)) return;
  Warn(fmt::format(
      "32-bit floats cannot hold these coordinates, so rounding moved vertices by up "
      "to {:.2g}; {}",
      rounding_,
      offset > 0.6 * extent
          ? fmt::format("to keep more precision, add --origin {}", fmt::join(origin, ","))
          : "to keep more precision, split the level"));
}

StatusOr<Mesh> MeshBuilder::Finish() && {
  if (short_faces_ > 0) {
    Warn(fmt::format("{}; such faces are left out, {} in all", first_short_face_.message(),
                     short_faces_));
  }
  if (mesh_.triangles.empty()) {
    return InvalidArgument("there are no triangles{}; export the faces of the mesh",
                           mesh_.vertices.empty() ? "" : ", only points or lines");
  }
  groups_.Finish();
  if (options_.on_warning) WarnOfRounding();
  if (!bad_vertices_.empty()) {
    Warn(fmt::format("{}; no face uses such a vertex, so it is stored as (0, 0, 0)",
                     bad_vertices_.begin()->second.message()));
    std::ranges::replace_if(
        mesh_.vertices, [](const Vec3& v) { return std::isnan(v.x); }, Vec3());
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
