// Finds where floors fail to meet. The edges only say where to look: a hole or a gap is reported at
// a point where a query finds no floor, so floors that overlap or end at a wall give no finding.

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <cfloat>
#include <map>

#include "api/check/floor_probe.h"
#include "api/check/passes.h"
#include "proto/base/errors.h"

namespace trihit::check {
namespace {

// The cosine of the steepest floor, 60 degrees.
constexpr double kLeastUpness = 0.5;
// The cosine of 5 degrees. Edges at a wider angle are the sides of a corner, and not of a gap.
constexpr double kLeastParallel = 0.996;
constexpr double kDefaultMaxGap = 0.05;
// These are multiples of the widest gap, and so 2 m and 10 m by default.
constexpr double kTallestProp = 40;
constexpr double kTallestStorey = 200;

// An edge of a triangle that faces up, which no other such triangle continues.
struct Border {
  HalfEdge edge;
  // Whether no wall or underside continues it either.
  bool is_open;
};

class FloorChecker {
 public:
  FloorChecker(const Topology& topology, Engine engine, double max_gap)
      : topology_(topology),
        probe_(std::move(engine), max_gap),
        max_gap_(max_gap),
        seam_of_(topology.mesh().vertices.size()) {}

  void Run(std::vector<Finding>& findings) {
    FindBorders();
    for (const Border& border : borders_) {
      const Point area = topology_.Area(border.edge.triangle);
      if (area.z < kLeastUpness * Length(area)) continue;
      // Two edges that overlap at all do so at an end of one of them.
      const double end = std::min(
          0.125,
          4 * max_gap_ / Length(topology_.At(border.edge.to) - topology_.At(border.edge.from)));
      for (const double along : {0.5, end, 1 - end}) Examine(border, along);
    }
    // A seam of many edges is one finding, at its worst point.
    std::map<uint32_t, Finding*> worst;
    const auto rank = [](const Finding& f) {
      return std::tuple(f.is_fault, f.is_bottomless, f.size);
    };
    for (auto& [vertex, finding] : cracks_) {
      Finding*& kept = worst.try_emplace(seam_of_.Find(vertex), &finding).first->second;
      if (rank(finding) > rank(*kept)) kept = &finding;
    }
    for (const auto& [seam, finding] : worst) findings.push_back(std::move(*finding));
    for (const Loop& loop : topology_.OpenLoops()) ExamineLoop(loop, /*has_sides=*/false, findings);
    for (const Loop& loop : topology_.OpenLoops(/*only_facing_up=*/true))
      ExamineLoop(loop, /*has_sides=*/true, findings);
  }

 private:
  void FindBorders() {
    topology_.ForEachEdge([&](std::span<const HalfEdge> halves) {
      const auto faces_up = [&](const HalfEdge& half) {
        return topology_.Area(half.triangle).z > 0;
      };
      int all = 0;
      int up = 0;
      for (const HalfEdge& half : halves) {
        all += half.sign();
        up += faces_up(half) ? half.sign() : 0;
      }
      for (const HalfEdge& half : halves) {
        if (up * half.sign() > 0 && faces_up(half))
          borders_.push_back({half, all * half.sign() > 0});
      }
    });
    std::ranges::stable_sort(borders_, {}, TriangleOf);
  }

  static uint32_t TriangleOf(const Border& border) { return border.edge.triangle; }

  // Seen from above, a triangle lies to the left of its edges.
  Point Outward(const HalfEdge& edge) const {
    const Point along = topology_.At(edge.to) - topology_.At(edge.from);
    return Point{along.y, -along.x, 0} * (1 / std::hypot(along.x, along.y));
  }

  const Border* FacingBorder(std::optional<uint32_t> triangle, const Point& start,
                             const Point& outward) const {
    if (!triangle) return nullptr;
    for (const Border& border : std::ranges::equal_range(borders_, *triangle, {}, TriangleOf)) {
      const Point back = Outward(border.edge);
      if (Dot(back, outward) < -kLeastParallel &&
          std::abs(Dot(start - topology_.At(border.edge.from), back)) <= max_gap_)
        return &border;
    }
    return nullptr;
  }

  // Returns an end of `edge` that lies on `other`, between its ends.
  std::optional<Point> EndOn(const HalfEdge& edge, const HalfEdge& other) const {
    const double slack = max_gap_ / 8;
    const Point from = topology_.At(other.from);
    const Point along = topology_.At(other.to) - from;
    const double length = Length(along);
    for (const uint32_t vertex : {edge.from, edge.to}) {
      const Point end = topology_.At(vertex);
      const double distance = Dot(end - from, along) / length;
      if (distance > slack && distance < length - slack &&
          Length(Cross(end - from, along)) <= slack * length)
        return end;
    }
    return std::nullopt;
  }

  void Examine(const Border& border, double along) {
    const HalfEdge& edge = border.edge;
    const Point from = topology_.At(edge.from);
    const Point to = topology_.At(edge.to);
    const Point start = from + (to - from) * along;
    const Point outward = Outward(edge);
    const double ulp = FLT_EPSILON * std::max({std::abs(from.x), std::abs(from.y), std::abs(to.x),
                                               std::abs(to.y), 1e-20});
    const auto [triangle, miss] = probe_.LookBeyond(start, outward, ulp);
    const Border* const facing = FacingBorder(triangle, start, outward);
    if (facing == nullptr) {
      if (miss) ExamineLedge(border, start, *miss, ulp);
      return;
    }
    // A crack may be too narrow to hold a float, and still let a slanted ray through.
    const double width = Dot(start - topology_.At(facing->edge.from), Outward(facing->edge));
    const bool is_apart = width > 1e-6 * ulp && (miss || width <= 2 * ulp);
    std::optional<Point> junction;
    if (border.is_open && facing->is_open) junction = EndOn(edge, facing->edge);
    if (border.is_open && facing->is_open && !junction) junction = EndOn(facing->edge, edge);
    if ((!is_apart && !junction) ||
        probe_.FindWall(start, outward, miss.value_or(start + outward * ulp)))
      return;

    Finding finding = {junction ? Flaw::kTJunction : Flaw::kGap, true,
                       topology_.ToSource(miss.value_or(junction.value_or(start))),
                       topology_.SourceOf(edge.triangle)};
    const uint32_t other = topology_.SourceOf(facing->edge.triangle);
    finding.detail = junction ? fmt::format("meets triangle {} in the middle of an edge", other)
                              : fmt::format("ends short of triangle {}", other);
    if (is_apart) {
      finding.size = width;
      finding.detail += fmt::format(", with a crack {:.2g} wide", width);
    }
    const float drop = miss ? AddDrop(*miss, finding) : kUnlimited;
    // Two crates on a floor may stand close together.
    finding.is_fault = border.is_open || facing->is_open || drop > kTallestProp * max_gap_;
    for (const uint32_t vertex : {edge.to, facing->edge.from, facing->edge.to})
      seam_of_.Join(edge.from, vertex);
    // An edge's other points are seldom worse by much.
    if (along != 0.5 && !cracks_.empty() && cracks_.back().first == edge.from &&
        cracks_.back().second.size >= finding.size)
      return;
    cracks_.emplace_back(edge.from, std::move(finding));
  }

  // No floor continues the edge at `start`. It is a ledge, unless a wall stands there.
  void ExamineLedge(const Border& border, const Point& start, const Point& miss, double ulp) {
    const HalfEdge& edge = border.edge;
    if (ledges_.contains({edge.from, edge.to})) return;
    const Point outward = Outward(edge);
    const std::optional<FloorProbe::Wall> wall = probe_.FindWall(start, outward, miss);
    if (!wall) ledges_[{edge.from, edge.to}] = miss;
    if (!wall || !border.is_open || wall->distance <= 4 * ulp + 4 * FLT_EPSILON * max_gap_) return;
    // A wall that leans away may still rise from the edge itself.
    const Point normal = topology_.Area(wall->triangle);
    const Point at = start + outward * (wall->distance / 2);
    if (Dot(normal, outward) > -kLeastParallel * Length(normal) || probe_.FloorAt(at)) return;
    Finding finding = {Flaw::kGap,
                       true,
                       topology_.ToSource(at),
                       topology_.SourceOf(edge.triangle),
                       fmt::format("ends short of the wall triangle {}, with a crack {:.2g} wide",
                                   topology_.SourceOf(wall->triangle), wall->distance),
                       wall->distance};
    AddDrop(at, finding);
    seam_of_.Join(edge.from, edge.to);
    cracks_.emplace_back(edge.from, std::move(finding));
  }

  // Seen from above, a floor's rim runs anticlockwise and a hole in it clockwise. A hole that
  // `has_sides` is a shaft, as where a solid tile is missing, and matters only if it has no bottom.
  void ExamineLoop(const Loop& loop, bool has_sides, std::vector<Finding>& findings) {
    const Point centre = topology_.Centre(loop);
    double area = 0;
    const HalfEdge* ledge = nullptr;
    for (const HalfEdge& edge : loop) {
      area -= CrossZ(topology_.At(edge.from) - centre, topology_.At(edge.to) - centre) / 2;
      if (ledge == nullptr && ledges_.contains({edge.from, edge.to})) ledge = &edge;
    }
    const bool is_triangle = loop.size() == 3;
    if (ledge == nullptr || area <= (is_triangle ? 0 : max_gap_ * max_gap_)) return;
    const Point at =
        loop.size() <= 4 && !probe_.FloorAt(centre) ? centre : ledges_[{ledge->from, ledge->to}];
    Finding finding = {
        Flaw::kHole,
        true,
        topology_.ToSource(at),
        topology_.SourceOf(ledge->triangle),
        fmt::format("has a hole with {} edges and an area of {:.3g}", loop.size(), area),
        area};
    const float drop = AddDrop(at, finding);
    // Any other opening over a lower floor may be a stairwell.
    finding.is_fault = is_triangle || drop > kTallestStorey * max_gap_;
    if (has_sides && !finding.is_bottomless) return;
    findings.push_back(std::move(finding));
    // The other pass must not report it again.
    for (const HalfEdge& edge : loop) ledges_.erase({edge.from, edge.to});
  }

  float AddDrop(const Point& miss, Finding& finding) {
    const float drop = probe_.DropAt(miss);
    finding.is_bottomless = drop == kUnlimited;
    finding.detail +=
        finding.is_bottomless ? ", over nothing" : fmt::format(", over a drop of {:.3g}", drop);
    return drop;
  }

  const Topology& topology_;
  FloorProbe probe_;
  double max_gap_;
  // These are sorted by triangle.
  std::vector<Border> borders_;
  // For each edge that a player can walk off, a point just past it.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Point> ledges_;
  // Gaps and T-junctions, each with one of its vertices.
  std::vector<std::pair<uint32_t, Finding>> cracks_;
  DisjointSets seam_of_;
};

}  // namespace

Status CheckFloors(const Topology& topology, std::optional<float> max_gap,
                   std::vector<Finding>& findings) {
  TRIHIT_ASSIGN_OR_RETURN(Engine engine, Engine::Create(topology.mesh(), {.classic_index = false}));
  const Point low = ToPoint(engine.info().bounds_min);
  const Point high = ToPoint(engine.info().bounds_max);
  const double ulp = FLT_EPSILON * std::max({-low.x, -low.y, high.x, high.y});
  const double gap = max_gap.value_or(std::min(kDefaultMaxGap, Length(high - low) / 100));
  FloorChecker(topology, std::move(engine), std::max(gap, 4 * ulp)).Run(findings);
  return {};
}

}  // namespace trihit::check
