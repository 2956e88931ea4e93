// Finds the groups that look like solids, but in which Inside finds nothing.

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>
#include <fmt/format.h>

#include "api/check/passes.h"
#include "proto/base/text.h"

namespace trihit::check {
namespace {

struct Shell {
  uint32_t first_triangle = 0;
  size_t triangles = 0;
  Vec3 centre;
  double area = 0;
  // The volume once every opening has a lid. It is negative if the faces point inward.
  double volume = 0;
  // Two solids of opposite winding cancel in volume, but not in this.
  Point moment = {};
  size_t open_edges = 0;
  double lid_area = 0;
  Vec3 widest_opening;
  // Whether the one opening is flat and square to its rim, like a box's missing face.
  bool lacks_one_face = false;
  // Reversing an edge negates its part of this, so open groups that close each other sum to 0.
  uint64_t checksum = 0;

  // Anything thinner than about a ten-thousandth of its width is flat.
  double least_volume() const { return 1e-5 * area * std::sqrt(area); }
};

uint64_t HashEdge(const Point& from, const Point& to) {
  return absl::HashOf(from.x, from.y, from.z, to.x, to.y, to.z);
}

Shell Measure(const Mesh& mesh, std::span<const uint32_t> triangles) {
  const Topology topology(mesh, triangles);
  const Point origin = topology.Corner(0, 0);
  Shell shell = {triangles[0], triangles.size(), topology.ToSource(topology.Centre(0))};
  const auto add_cone = [&](const Point& centre, const Point& area) {
    const double volume = Dot(centre - origin, area) / 3;
    shell.volume += volume;
    shell.moment = shell.moment + (centre - origin) * volume;
  };
  for (uint32_t i = 0; i < topology.size(); ++i) {
    shell.area += Length(topology.Area(i));
    add_cone(topology.Centre(i), topology.Area(i));
  }
  const std::vector<Loop> loops = topology.OpenLoops();
  double widest = -1;
  for (const Loop& loop : loops) {
    const Point centre = topology.Centre(loop);
    Point lid = {};
    double lid_area = 0;
    for (const HalfEdge& edge : loop) {
      const Point from = topology.At(edge.from);
      const Point to = topology.At(edge.to);
      const Point part = Cross(to - centre, from - centre) * 0.5;
      lid = lid + part;
      lid_area += Length(part);
      shell.checksum += HashEdge(from, to) - HashEdge(to, from);
    }
    add_cone(centre, lid);
    shell.open_edges += loop.size();
    shell.lid_area += lid_area;
    if (lid_area > widest) shell.widest_opening = topology.ToSource(centre);
    widest = std::max(widest, lid_area);
    shell.lacks_one_face = loops.size() == 1 && Length(lid) > 0.99 * lid_area &&
                           std::ranges::all_of(loop, [&](const HalfEdge& edge) {
                             const Point side = topology.Area(edge.triangle);
                             return Dot(side, lid) >= -0.2 * Length(side) * Length(lid);
                           });
  }
  return shell;
}

// Finds runs of small open groups that close each other, and marks their members.
std::vector<bool> FindSplit(const Mesh& mesh, std::span<const Shell> shells, int outward,
                            std::vector<Finding>& findings) {
  std::vector<bool> is_part(shells.size());
  absl::flat_hash_map<uint64_t, size_t> starts;
  uint64_t sum = 0;
  for (size_t last = 0; last < shells.size(); ++last) {
    if (shells[last].open_edges == 0) {
      starts.clear();
      continue;
    }
    starts[sum] = last;
    sum += shells[last].checksum;
    if (!starts.contains(sum) || starts[sum] == last) continue;
    const size_t first = starts[sum];
    starts.clear();
    size_t triangles = 0;
    double volume = 0;
    for (const Shell& part : shells.subspan(first, last + 1 - first)) {
      triangles += part.triangles;
      volume += part.volume;
    }
    if (triangles > kMaxTriggerTriangles || (volume < 0) != (outward < 0)) continue;
    for (size_t i = first; i <= last; ++i) is_part[i] = true;
    findings.push_back(
        {Flaw::kSplitGroup, true, shells[first].widest_opening, shells[first].first_triangle,
         fmt::format("is closed only together with {}{}; to join an object's parts, use --group-by "
                     "instance",
                     Quoted(mesh.group_names[first + 1]),
                     last > first + 1 ? fmt::format(" and {} more", last - first - 1) : "")});
  }
  return is_part;
}

}  // namespace

void CheckVolumes(const Mesh& mesh, std::span<const std::vector<uint32_t>> groups,
                  std::vector<Finding>& findings) {
  std::vector<Shell> shells;
  // An open group that faces inward is a room, unless the closed ones face inward too.
  int outward = 0;
  for (const std::vector<uint32_t>& triangles : groups) {
    const Shell& shell =
        shells.emplace_back(triangles.empty() ? Shell() : Measure(mesh, triangles));
    if (shell.open_edges == 0 && std::abs(shell.volume) > shell.least_volume())
      outward += shell.volume > 0 ? 1 : -1;
  }
  const std::vector<bool> is_part = FindSplit(mesh, shells, outward, findings);
  for (size_t i = 0; i < shells.size(); ++i) {
    const Shell& shell = shells[i];
    if (shell.area == 0 || is_part[i]) continue;
    const bool is_trigger = shell.triangles <= kMaxTriggerTriangles;
    if (shell.open_edges == 0) {
      const double nothing = 1e-2 * shell.least_volume();
      if (std::abs(shell.volume) > nothing ||
          Length(shell.moment) > nothing * std::sqrt(shell.area))
        continue;
      findings.push_back(
          {Flaw::kNoVolume, is_trigger, shell.centre, shell.first_triangle,
           "is closed but holds no volume; it is flat, or has each face in both windings",
           shell.area});
    } else if ((outward < 0 ? -shell.volume : shell.volume) > shell.least_volume() &&
               (shell.lid_area <= 0.4 * shell.area || shell.lacks_one_face)) {
      findings.push_back(
          {Flaw::kOpenGroup, is_trigger, shell.widest_opening, shell.first_triangle,
           fmt::format(
               "is nearly closed, but has {} open edges; fill the opening, or turn a flipped face",
               shell.open_edges),
           shell.area / (shell.area + shell.lid_area)});
    }
  }
}

}  // namespace trihit::check
