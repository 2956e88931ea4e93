// Finds triangles that repeat, have no area, or are turned against their neighbours.

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "api/check/passes.h"
#include "proto/model/filtering.h"
#include "proto/model/zero_area.h"

namespace trihit::check {
namespace {

Finding NoteOn(const Topology& topology, uint32_t triangle, Flaw flaw, std::string detail) {
  return {flaw, false, topology.ToSource(topology.Centre(triangle)), topology.SourceOf(triangle),
          std::move(detail)};
}

}  // namespace

std::vector<bool> FindRepeats(const Mesh& source, const Topology& topology,
                              std::vector<Finding>& findings) {
  struct Face {
    Triangle sorted;
    bool is_reversed;
    uint32_t triangle;
  };
  std::vector<Face> faces;
  for (uint32_t i = 0; i < topology.size(); ++i) {
    Triangle corners = topology.mesh().triangles[i];
    std::ranges::rotate(corners, std::ranges::min_element(corners));
    const auto [a, b, c] = corners;
    if (a != b && b != c && a != c)
      faces.push_back({{a, std::min(b, c), std::max(b, c)}, b > c, i});
  }
  std::ranges::sort(faces, {}, [](const Face& f) {
    return std::tuple(f.sorted[0], f.sorted[1], f.sorted[2], f.is_reversed, f.triangle);
  });
  std::vector<bool> is_repeat(topology.size());
  const auto group = [&](const Face& face) {
    return GroupOf(source, topology.SourceOf(face.triangle));
  };
  for (size_t i = 1, kept = 0; i < faces.size(); ++i) {
    const Face& face = faces[i];
    const Face& earlier = faces[kept];
    if (face.sorted == earlier.sorted && face.is_reversed == earlier.is_reversed) {
      is_repeat[face.triangle] = true;
      findings.push_back(
          NoteOn(topology, face.triangle, Flaw::kDuplicate,
                 fmt::format("repeats triangle {}", topology.SourceOf(earlier.triangle))));
      continue;
    }
    // The two sides of a floor would close each other's edges, and so hide its holes.
    if (face.sorted == earlier.sorted && group(face) == group(earlier)) {
      const double up = topology.Area(face.triangle).z;
      is_repeat[face.triangle] = up <= 0;
      is_repeat[earlier.triangle] = up >= 0;
    }
    kept = i;
  }
  return is_repeat;
}

void FindZeroAreas(const Topology& topology, std::vector<Finding>& findings) {
  for (uint32_t i = 0; i < topology.size(); ++i) {
    if (HasZeroArea(topology.mesh(), i))
      findings.push_back(NoteOn(topology, i, Flaw::kZeroArea, "has a triangle with no area"));
  }
}

// Triangles that agree in winding form patches. Where two patches disagree, the smaller is flipped.
void FindFlipped(const Topology& topology, std::vector<Finding>& findings) {
  DisjointSets patches(topology.size());
  std::vector<std::array<uint32_t, 2>> conflicts;
  topology.ForEachEdge([&](std::span<const HalfEdge> halves) {
    if (halves.size() != 2) return;
    if (halves[0].from == halves[1].from)
      return conflicts.push_back({halves[0].triangle, halves[1].triangle});
    patches.Join(halves[0].triangle, halves[1].triangle);
  });
  std::vector<double> areas(topology.size());
  for (uint32_t i = 0; i < topology.size(); ++i) areas[patches.Find(i)] += Length(topology.Area(i));
  std::map<uint32_t, Finding> by_patch;
  for (auto [flipped, other] : conflicts) {
    const Point a = topology.Area(flipped);
    const Point b = topology.Area(other);
    // Triangles that share a direction and a normal overlap, and neither is turned.
    if (Dot(a, b) >= 0.99 * Length(a) * Length(b)) continue;
    const double surplus = areas[patches.Find(flipped)] - areas[patches.Find(other)];
    if (surplus > 0 || (surplus == 0 && a.z > b.z)) std::swap(flipped, other);
    const auto upness = [&](uint32_t i) { return topology.Area(i).z / Length(topology.Area(i)); };
    const bool is_floor = upness(flipped) < -0.7 && upness(other) > 0.7;
    const uint32_t patch = patches.Find(flipped);
    if (by_patch.contains(patch) && (by_patch.at(patch).is_fault || !is_floor)) continue;
    Finding finding = NoteOn(topology, flipped, Flaw::kFlipped,
                             is_floor ? "has floor that faces down, which a slope limit hides"
                                      : "has a face that is turned against its neighbours");
    finding.is_fault = is_floor;
    finding.size = areas[patch];
    by_patch.insert_or_assign(patch, std::move(finding));
  }
  for (auto& [patch, finding] : by_patch) findings.push_back(std::move(finding));
}

}  // namespace trihit::check
