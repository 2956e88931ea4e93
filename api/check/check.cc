#include "api/check/check.h"

#include <algorithm>
#include <tuple>

#include "api/check/passes.h"
#include "proto/base/errors.h"
#include "proto/model/filtering.h"

namespace trihit::check {
namespace {

std::vector<std::vector<uint32_t>> TrianglesByGroup(const Mesh& mesh, const Filter& filter) {
  const std::vector<bool> is_visible = VisibleGroups(mesh, filter);
  std::vector<std::vector<uint32_t>> groups(is_visible.size());
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    if (is_visible[GroupOf(mesh, i)]) groups[GroupOf(mesh, i)].push_back(i);
  }
  return groups;
}

}  // namespace

StatusOr<std::vector<Finding>> CheckMesh(const Mesh& mesh, const Options& options) {
  const std::vector<std::vector<uint32_t>> groups = TrianglesByGroup(mesh, options.filter);
  std::vector<uint32_t> triangles;
  for (const std::vector<uint32_t>& group : groups)
    triangles.insert(triangles.end(), group.begin(), group.end());
  if (triangles.empty()) return InvalidArgument("the filter leaves no triangle to check");

  std::vector<Finding> findings;
  CheckVolumes(mesh, groups, findings);
  Topology topology(mesh, triangles);
  FindZeroAreas(topology, findings);
  topology.Hide(FindRepeats(mesh, topology, findings));
  FindFlipped(topology, findings);
  TRIHIT_RETURN_IF_ERROR(CheckFloors(topology, options.max_gap, findings));
  std::ranges::stable_sort(findings, {}, [](const Finding& f) {
    return std::tuple(!f.is_fault, !f.is_bottomless, f.flaw, -f.size, f.triangle);
  });
  return findings;
}

std::vector<Finding> CheckTriggers(const Mesh& mesh, const Filter& filter) {
  std::vector<std::vector<uint32_t>> groups = TrianglesByGroup(mesh, filter);
  for (std::vector<uint32_t>& group : groups) {
    if (group.size() > kMaxTriggerTriangles) group = {};
  }
  std::vector<Finding> findings;
  CheckVolumes(mesh, groups, findings);
  std::erase_if(findings, [](const Finding& finding) { return !finding.is_fault; });
  return findings;
}

}  // namespace trihit::check
