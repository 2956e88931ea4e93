#include "client/cli/output/mesh_report.h"

#include <fmt/format.h>

#include "client/common/quantities.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::cli {
namespace {

constexpr size_t kGroupListBytes = 60;

std::string ListGroups(const std::vector<Group>& groups) {
  std::string list;
  size_t listed = 0;
  for (; listed < groups.size() && list.size() < kGroupListBytes; ++listed) {
    list += (listed == 0 ? "" : ", ") + Printable(groups[listed].name);
  }
  if (listed < groups.size()) list += fmt::format(" and {} more", groups.size() - listed);
  return list;
}

}  // namespace

std::string_view AxisName(UpAxis axis) { return axis == UpAxis::kY ? "Y" : "Z"; }

std::string DescribeMesh(const MeshInfo& info, std::string_view why_up) {
  const Vec3& low = info.bounds_min;
  const Vec3& high = info.bounds_max;
  std::string text = fmt::format("  triangles  {}", FormatCount(info.triangle_count));
  if (info.degenerate_count > 0) {
    text +=
        fmt::format(" ({} of zero area, which are never hit)", FormatCount(info.degenerate_count));
  }
  text += fmt::format("\n  vertices   {}\n", FormatCount(info.vertex_count));
  text += fmt::format("  bounds     x {} to {}, y {} to {}, z {} to {}\n", low.x, high.x, low.y,
                      high.y, low.z, high.z);
  text += fmt::format("  up axis    {}{}\n", AxisName(info.up_axis), why_up);
  text += fmt::format("  groups     {}: {}\n", FormatCount(info.groups.size()),
                      ListGroups(info.groups));
  if (info.memory_bytes > 0)
    text += fmt::format("  memory     {}\n", FormatBytes(info.memory_bytes));
  return text + fmt::format("  version    {}\n", FormatVersion(info.version));
}

std::vector<std::string> MeshRecord::Names(const std::vector<std::string>& more) {
  std::vector<std::string> names = {"name",     "version",   "up_axis", "triangles",
                                    "vertices", "zero_area", "min_x",   "min_y",
                                    "min_z",    "max_x",     "max_y",   "max_z"};
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

MeshRecord::MeshRecord(const MeshInfo& info) : info_(info), version_(FormatVersion(info.version)) {}

std::vector<Cell> MeshRecord::Cells(const std::vector<Cell>& more) const {
  std::vector<Cell> cells = {info_.name,           version_,           AxisName(info_.up_axis),
                             info_.triangle_count, info_.vertex_count, info_.degenerate_count};
  for (const auto& [x, y, z] : {info_.bounds_min, info_.bounds_max})
    cells.insert(cells.end(), {x, y, z});
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

}  // namespace trihit::cli
