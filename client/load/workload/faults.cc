#include "client/load/workload/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "proto/model/query_kind.h"

namespace trihit::load {
namespace {

using Fault = std::optional<std::string>;
using Expected = KnownAnswer::Expected;
// Tells hits apart, by the instance and its triangle, or for Inside its group.
using HitKey = std::pair<size_t, uint32_t>;

double DistanceToBox(const Facet& facet, const Point& point, size_t ignored_axis) {
  Point nearest = point;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (axis == ignored_axis) continue;
    const auto& [a, b, c] = facet.corners;
    const auto [low, high] = std::minmax({a[axis], b[axis], c[axis]});
    nearest[axis] = std::clamp(point[axis], low, high);
  }
  return Distance(point, nearest);
}

Expected AnswerOf(Outcome outcome) {
  return outcome.is_hit()    ? Expected::kHit
         : outcome.is_miss() ? Expected::kMiss
                             : Expected::kInvalid;
}

std::string Instead(Expected answer, Expected expected) {
  const auto name = [](Expected named) {
    return named == Expected::kHit ? "a hit" : named == Expected::kMiss ? "a miss" : "\"invalid\"";
  };
  return fmt::format("{} instead of {}", name(answer), name(expected));
}

struct AnswerChecker {
  // Checks the entries from `first` up to `end`, which answer one item.
  Fault Check(size_t first, size_t end) const {
    const Expected answer = AnswerOf(result.outcomes[first]);
    if (answer != known.expected) return Instead(answer, known.expected);
    Fault fault = answer == Expected::kHit ? CheckFirstHit(first) : std::nullopt;
    if (!fault && answer != Expected::kInvalid && !result.ends.empty())
      fault = CheckEnd(result.ends[first]);
    return fault || end == first + 1 ? fault : CheckLaterEntries(first, end);
  }

  Fault CheckFirstHit(size_t entry) const {
    const uint32_t triangle = scene.TriangleOf(result, entry);
    if (triangle >= mesh.triangles.size()) return NotTheOne(entry);
    const Point start = Moved(ToPoint(known.segment.start), scene.OffsetOf(triangle, phase), -1);
    const size_t ignored_axis = LooksFromAbove(kind) ? UpIndex(mesh) : SIZE_MAX;
    const bool lowest_wins = kind == Kind::kLocate || kind == Kind::kInside;
    if ((lowest_wins && KeyOf(triangle) > KeyOf(known.triangle)) ||
        DistanceToBox(Facet(mesh, triangle), start, ignored_axis) > known.reach) {
      return NotTheOne(entry);
    }
    if (!has_values()) return std::nullopt;
    const float value = HasHeights(kind) ? result.heights[entry] : result.distances[entry];
    if (value >= known.least && value <= known.most) return std::nullopt;
    return fmt::format("{}, which is not from {:g} to {:g}", value, known.least, known.most);
  }

  Fault CheckEnd(Vec3 end) const {
    if (Distance(ToPoint(end), ToPoint(known.end)) <= known.end_tolerance) return std::nullopt;
    return fmt::format("the end {},{},{}, which is not within {:g} of {},{},{}", end.x, end.y,
                       end.z, known.end_tolerance, known.end.x, known.end.y, known.end.z);
  }

  // Hits come first, in order and once each. Unless they fill the entries, the item's own triangle
  // is among them.
  Fault CheckLaterEntries(size_t first, size_t end) const {
    std::vector<HitKey> hits;
    size_t entry = first;
    for (; entry < end && result.outcomes[entry].is_hit(); ++entry) {
      const uint32_t triangle = scene.TriangleOf(result, entry);
      if (triangle >= mesh.triangles.size() || std::ranges::count(hits, KeyOf(triangle)) > 0)
        return NotTheOne(entry);
      const bool is_in_order =
          hits.empty() || (has_values() ? CostOf(entry) >= CostOf(entry - 1) - known.tolerance
                                        : KeyOf(triangle) > hits.back());
      if (!is_in_order) return fmt::format("hit {} out of order", hits.size() + 1);
      hits.push_back(KeyOf(triangle));
    }
    if (!hits.empty() && entry < end && std::ranges::count(hits, KeyOf(known.triangle)) == 0)
      return "a list of hits that lacks the triangle on which it lies";
    const Expected rest = known.expected == Expected::kInvalid ? known.expected : Expected::kMiss;
    for (; entry < end; ++entry) {
      if (const Expected answer = AnswerOf(result.outcomes[entry]); answer != rest)
        return fmt::format("{} in entry {}", Instead(answer, rest), entry - first + 1);
    }
    return std::nullopt;
  }

  HitKey KeyOf(uint32_t triangle) const {
    return {scene.InstanceOf(triangle), kind == Kind::kInside ? GroupOf(mesh, triangle) : triangle};
  }

  bool has_values() const { return HasDistances(kind) || HasHeights(kind); }
  // For the kinds that have values, the lowest wins.
  double CostOf(size_t entry) const {
    return HasHeights(kind) ? -result.heights[entry] : std::abs(result.distances[entry]);
  }

  std::string NotTheOne(size_t entry) const {
    return fmt::format(
        "triangle {}{}, which cannot be the one", result.outcomes[entry].triangle(),
        result.instances.empty() ? "" : fmt::format(" of instance {}", result.instances[entry]));
  }

  const KnownAnswer& known;
  const Mesh& mesh;
  const MovingScene& scene;
  double phase;
  Kind kind;
  const Result& result;
};

}  // namespace

std::optional<std::string> FindFault(const KnownAnswer& known, const Mesh& mesh, const Query& query,
                                     const Result& result, size_t item, const MovingScene& scene,
                                     double phase) {
  const Kind kind = KindOf(query);
  const size_t entries = EntriesPerItem(query.max_hits);
  const Fault fault = AnswerChecker{known, mesh, scene, phase, kind, result}.Check(
      item * entries, (item + 1) * entries);
  if (!fault) return std::nullopt;
  const std::array coordinates = CoordinatesFor(kind, known.segment, mesh.up_axis);
  return fmt::format("{} at {} got {}", KindName(kind),
                     fmt::join(std::span(coordinates).first(FloatsPerItem(kind)), ","), *fault);
}

}  // namespace trihit::load
