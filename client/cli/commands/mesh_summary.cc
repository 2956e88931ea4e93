#include "client/cli/commands/mesh_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "client/common/bounds.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"

namespace trihit::cli {
namespace {

constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};

// Sums exactly, by keeping the rounding error of each addition (Shewchuk, 1997). The parts then do
// not overlap, so they cancel only if all are zero.
bool SumsToZero(std::array<double, 6> parts) {
  for (size_t added = 1; added < parts.size(); ++added) {
    for (size_t i = 0; i < added; ++i) {
      const double sum = parts[i] + parts[added];
      const double taken = sum - parts[i];
      parts[i] = (parts[i] - (sum - taken)) + (parts[added] - taken);
      parts[added] = sum;
    }
  }
  return parts == std::array<double, 6>{};
}

// The test is exact, since a double holds the product of two floats.
bool HasZeroArea(const Vec3& a, const Vec3& b, const Vec3& c) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto times = [u = kAxes[axis], v = kAxes[(axis + 1) % 3]](const Vec3& p, const Vec3& q) {
      return double{p.*u} * (q.*v);
    };
    if (!SumsToZero(
            {times(a, b), -times(b, a), times(b, c), -times(c, b), times(c, a), -times(a, c)})) {
      return false;
    }
  }
  return true;
}

// The area that faces within about 35 degrees of each way along an axis.
struct Facing {
  double forward = 0;
  double backward = 0;

  double both() const { return forward + backward; }
  double surplus() const { return std::abs(forward - backward); }
};

}  // namespace

MeshInfo SummarizeMesh(const std::string& name, const Mesh& mesh) {
  MeshInfo info = {.name = name,
                   .version = MeshVersion(mesh),
                   .up_axis = mesh.up_axis,
                   .vertex_count = static_cast<uint32_t>(mesh.vertices.size()),
                   .triangle_count = static_cast<uint32_t>(mesh.triangles.size())};
  std::tie(info.bounds_min, info.bounds_max) = BoundsOf(mesh, mesh.triangles);
  for (const auto& [a, b, c] : mesh.triangles) {
    if (HasZeroArea(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c])) ++info.degenerate_count;
  }
  for (const std::string& group : mesh.group_names) info.groups.push_back({group});
  for (const uint32_t group : mesh.groups) ++info.groups[group].triangle_count;
  if (info.groups.empty()) info.groups = {{std::string(kDefaultGroupName), info.triangle_count}};
  return info;
}

std::optional<std::string> OrientationHint(const Mesh& mesh) {
  std::array<Facing, 3> facing = {};
  for (const Triangle& triangle : mesh.triangles) {
    const std::array<double, 3> normal = AreaVector(mesh, triangle);
    const double area = std::hypot(normal[0], normal[1], normal[2]);
    for (size_t axis = 1; axis < 3; ++axis) {
      if (normal[axis] > 0.8 * area) facing[axis].forward += area;
      if (normal[axis] < -0.8 * area) facing[axis].backward += area;
    }
  }
  const size_t up = mesh.up_axis == UpAxis::kY ? 1 : 2;
  const size_t other = 3 - up;
  const std::pair<Vec3, Vec3> bounds = BoundsOf(mesh, mesh.triangles);
  const auto extent = [&](size_t axis) {
    return bounds.second.*kAxes[axis] - bounds.first.*kAxes[axis];
  };
  // A level is low and wide, and one that is open to the sky has more floor than ceiling. A thin
  // mesh of few triangles is more likely a door or a wall to place in a scene.
  constexpr size_t kFewestInALevel = 200;
  const bool is_thin = mesh.triangles.size() >= kFewestInALevel &&
                       extent(other) < 0.7 * std::min(extent(0), extent(up));
  const bool is_open = facing[other].surplus() > 0.5 * facing[other].both() &&
                       facing[other].surplus() > 4 * facing[up].surplus();
  if ((is_thin || is_open) && facing[other].both() > 0.9 * facing[up].both()) {
    return fmt::format(
        "it looks as if it lies on its side; if {0} is up in this level, add --up {0}",
        "xyz"[other]);
  }
  if (facing[up].backward > 1.25 * facing[up].forward) {
    return "its floors look as if they face down, so --max-slope would hide them; to turn them "
           "over, use --flip-winding";
  }
  return std::nullopt;
}

}  // namespace trihit::cli
