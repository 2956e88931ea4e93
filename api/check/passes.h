// The passes of CheckMesh. Each appends its findings.

#pragma once

#include <vector>

#include "api/check/check.h"
#include "api/check/topology.h"

namespace trihit::check {

// A group with more triangles is taken for scenery, which need not be closed.
inline constexpr size_t kMaxTriggerTriangles = 2000;

// `groups` lists the triangles of each group that is to be checked.
void CheckVolumes(const Mesh& mesh, std::span<const std::vector<uint32_t>> groups,
                  std::vector<Finding>& findings);

// Returns which triangles repeat another, or are the underside of a two-sided one.
std::vector<bool> FindRepeats(const Mesh& source, const Topology& topology,
                              std::vector<Finding>& findings);
void FindZeroAreas(const Topology& topology, std::vector<Finding>& findings);
void FindFlipped(const Topology& topology, std::vector<Finding>& findings);

// Finds holes, gaps and T-junctions.
Status CheckFloors(const Topology& topology, std::optional<float> max_gap,
                   std::vector<Finding>& findings);

}  // namespace trihit::check
