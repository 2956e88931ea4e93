#include "client/cli/commands/mesh_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "client/common/bounds.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "proto/model/zero_area.h"

namespace trihit::cli {
namespace {

// Areas, as seen along one axis.
struct Facing {
  // Of the triangles within about 35 degrees of square to it.
  double square = 0;
  // Of all triangles, as projected. In `net`, those that face backward count against.
  double gross = 0;
  double net = 0;
};

}  // namespace

MeshInfo SummarizeMesh(const std::string& name, const Mesh& mesh) {
  MeshInfo info = {.name = name,
                   .version = MeshVersion(mesh),
                   .up_axis = mesh.up_axis,
                   .vertex_count = static_cast<uint32_t>(mesh.vertices.size()),
                   .triangle_count = static_cast<uint32_t>(mesh.triangles.size())};
  std::tie(info.bounds_min, info.bounds_max) = BoundsOf(mesh, mesh.triangles);
  for (size_t i = 0; i < mesh.triangles.size(); ++i)
    info.degenerate_count += HasZeroArea(mesh, i) ? 1 : 0;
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
    for (size_t axis = 0; axis < 3; ++axis) {
      if (std::abs(normal[axis]) > 0.8 * area) facing[axis].square += area;
      facing[axis].gross += std::abs(normal[axis]);
      facing[axis].net += normal[axis];
    }
  }
  const size_t up = mesh.up_axis == UpAxis::kY ? 1 : 2;
  const auto [low, high] = BoundsOf(mesh, mesh.triangles);
  const std::array extent = {high.x - low.x, high.y - low.y, high.z - low.z};
  // A level is low and wide, and either has many triangles or is open to the sky. Anything else is
  // more likely a prop, such as a door or a wall.
  constexpr float kNarrowestLevel = 10;
  constexpr size_t kFewestInAClosedLevel = 200;
  for (const size_t other : {3 - up, size_t{0}}) {
    const float width = std::min(extent[up], extent[3 - up - other]);
    const bool is_open = std::abs(facing[other].net) > 0.5 * facing[other].gross;
    if (width < kNarrowestLevel || extent[other] > 0.7 * width ||
        facing[other].square < 0.7 * facing[up].square ||
        (!is_open && mesh.triangles.size() < kFewestInAClosedLevel)) {
      continue;
    }
    if (other == 0)
      return "it looks as if it lies on its side; if x is up in this level, export it with y or z "
             "up";
    return fmt::format(
        "it looks as if it lies on its side; if {0} is up in this level, add --up {0}",
        "xyz"[other]);
  }
  // A closed mesh has as much area facing down as up, whatever its shape.
  if (facing[up].net < -0.3 * facing[up].gross &&
      facing[up].square > 0.5 * std::max(facing[0].square, facing[3 - up].square) &&
      facing[up].square > 0) {
    return "its floors look as if they face down, so --max-slope would hide them; to turn them "
           "over, use --flip-winding";
  }
  return std::nullopt;
}

}  // namespace trihit::cli
