#include "client/load/workload/known_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"

namespace trihit::load {
namespace {

constexpr size_t kHitAttempts = 1024;
constexpr size_t kMisses = 128;
// This is ten times the contract's tolerance, which leaves room for rounding the item too.
constexpr double kRelativeTolerance = 1e-5;
// On a steeper triangle, rounding a point sideways could move its height past the tolerance.
constexpr double kLeastRise = 0.2;

bool LooksFromAbove(Kind kind) { return Takes2dPoints(kind) || HasHeights(kind); }

// How far to the side of an item each kind can find a triangle.
double SideReach(const Locate&) { return 0; }
double SideReach(const Thick& thick) { return thick.half_thickness; }
double SideReach(const Nearest& nearest) { return nearest.max_distance; }
double SideReach(const Ground&) { return 0; }
double SideReach(const Raycast&) { return 0; }
double SideReach(const Inside&) { return 0; }
double SideReach(const Sweep& sweep) { return sweep.radius + std::abs(sweep.half_axis.x); }
double SideReach(const Move& move) { return move.radius + 2 * move.skin.value_or(move.radius); }

class KnownAnswerMaker {
 public:
  KnownAnswerMaker(const Mesh& mesh, const MeshInfo& info, const Query& query, uint64_t seed)
      : mesh_(mesh),
        query_(query),
        low_(ToPoint(info.bounds_min)),
        high_(ToPoint(info.bounds_max)),
        size_(Distance(low_, high_)),
        tolerance_(kRelativeTolerance * std::max({Distance({}, low_), Distance({}, high_), size_}) +
                   std::numeric_limits<float>::min()),
        random_(seed) {}

  // Makes an item that hits one of the triangles, or nothing if rounding could change its answer.
  std::optional<KnownAnswer> OnOneOf(const std::vector<uint32_t>& triangles) {
    const uint32_t triangle = triangles[random_.Below(triangles.size())];
    const Facet facet(mesh_, triangle);
    const auto& [a, b, c] = facet.corners;
    const double width =
        2 * facet.area / std::max({Distance(a, b), Distance(b, c), Distance(c, a)});
    // A sliver's area and normal are too uncertain in double.
    if (width < 1e-4 * tolerance_) return std::nullopt;
    if (LooksFromAbove(KindOf(query_)) && std::abs(facet.normal[UpIndex(mesh_)]) < kLeastRise) {
      return std::nullopt;
    }
    const bool at_corner = width < 10 * tolerance_ || random_.Below(2) == 0;
    const Point point =
        at_corner ? facet.corners[random_.Below(3)] : facet.AtWeights(1.0 / 3, 1.0 / 3);
    KnownAnswer known = {.segment = {ToVec3(point), ToVec3(point)}, .reach = tolerance_};
    const Site site = {triangle, facet, point, at_corner};
    const bool is_known =
        std::visit([&](const auto& kind) { return Expect(kind, site, known); }, query_.kind);
    return is_known ? std::optional(known) : std::nullopt;
  }

  // Makes an item that misses, by putting it beside the mesh in x, which is never the up axis.
  std::optional<KnownAnswer> Beside() {
    const double reach = std::visit([](const auto& kind) { return SideReach(kind); }, query_.kind);
    const double gap = 2 * reach + 100 * tolerance_ + size_ * (1 + random_.Fraction()) / 8;
    Point point = {random_.Below(2) == 0 ? low_[0] - gap : high_[0] + gap, low_[1], high_[2]};
    if (std::abs(point[0]) > kMaxCoordinate) return std::nullopt;
    return KnownAnswer{.segment = {ToVec3(point), ToVec3({point[0], high_[1], low_[2]})},
                       .expected = KnownAnswer::Expected::kMiss};
  }

 private:
  struct Site {
    uint32_t triangle;
    const Facet& facet;
    Point point;
    // A corner lies exactly on its triangle, but a centre does so only to within rounding.
    bool at_corner;
  };

  static bool Expect(const Locate&, const Site& site, KnownAnswer& known) {
    known.last_triangle = site.triangle;
    return true;
  }

  bool Expect(const Thick& thick, const Site& site, KnownAnswer& known) const {
    known.least = -tolerance_;
    known.most = tolerance_;
    return site.at_corner || thick.half_thickness > tolerance_;
  }

  // A point is put above the triangle's centre, by less than the query's limit.
  bool Expect(const Nearest& nearest, const Site& site, KnownAnswer& known) {
    if (site.at_corner) return true;
    const double lift =
        std::min<double>(size_ / 100, nearest.max_distance / 2) * random_.Fraction();
    known.segment.start = ToVec3(Moved(site.point, site.facet.normal, lift));
    known.most = known.reach = lift + tolerance_;
    return nearest.max_distance > 2 * tolerance_;
  }

  bool Expect(const Ground& ground, const Site& site, KnownAnswer& known) const {
    const size_t up = UpIndex(mesh_);
    const auto& [a, b, c] = site.facet.corners;
    known.least = site.point[up] - tolerance_;
    known.most = site.point[up] + ground.step_up * (1 + kRelativeTolerance) + tolerance_;
    const bool level = a[up] == b[up] && b[up] == c[up];
    return level || std::min(ground.step_up, ground.max_drop) > tolerance_;
  }

  // The segment runs outward from a corner, or from one side of the centre to the other.
  bool Expect(const Raycast& raycast, const Site& site, KnownAnswer& known) const {
    const double half = size_ / 20 + 10 * tolerance_;
    const Point start = Moved(site.point, site.facet.normal, site.at_corner ? 0 : -half);
    const Point end = Moved(site.point, site.facet.normal, half);
    known.segment = {ToVec3(start), ToVec3(end)};
    known.most = known.reach = Distance(start, raycast.any_hit ? end : site.point) + tolerance_;
    return std::max(Distance({}, start), Distance({}, end)) < kMaxCoordinate;
  }

  bool Expect(const Inside&, const Site& site, KnownAnswer& known) const {
    known.reach = kUnlimited;
    known.last_group = GroupOf(mesh_, site.triangle);
    return site.at_corner;
  }

  static bool Expect(const Sweep&, const Site&, KnownAnswer&) { return false; }
  static bool Expect(const Move&, const Site&, KnownAnswer&) { return false; }

  const Mesh& mesh_;
  const Query& query_;
  Point low_;
  Point high_;
  double size_;
  double tolerance_;
  Random random_;
};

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

std::optional<std::string> FindHitFault(const KnownAnswer& known, const Mesh& mesh, Kind kind,
                                        const Result& result, size_t index) {
  const auto triangle = static_cast<uint32_t>(result.outcomes[index].triangle());
  const size_t ignored_axis = LooksFromAbove(kind) ? UpIndex(mesh) : SIZE_MAX;
  if (triangle >= mesh.triangles.size() || triangle > known.last_triangle ||
      GroupOf(mesh, triangle) > known.last_group ||
      DistanceToBox(Facet(mesh, triangle), ToPoint(known.segment.start), ignored_axis) >
          known.reach) {
    return fmt::format("triangle {}, which cannot be the one", triangle);
  }
  if (!HasDistances(kind) && !HasHeights(kind)) return std::nullopt;
  const float value = HasHeights(kind) ? result.heights[index] : result.distances[index];
  if (value >= known.least && value <= known.most) return std::nullopt;
  return fmt::format("{}, which is not from {:g} to {:g}", value, known.least, known.most);
}

std::string_view AnswerName(KnownAnswer::Expected answer) {
  using enum KnownAnswer::Expected;
  return answer == kHit ? "a hit" : answer == kMiss ? "a miss" : "\"invalid\"";
}

}  // namespace

std::vector<KnownAnswer> MakeKnownAnswers(const Mesh& mesh, const MeshInfo& info,
                                          const Query& query, uint64_t seed) {
  std::vector<uint32_t> triangles = VisibleTriangles(mesh, query.filter);
  if (KindOf(query) == Kind::kInside) {
    std::erase_if(triangles, [&](uint32_t triangle) {
      const uint32_t group = GroupOf(mesh, triangle);
      return group >= info.groups.size() || !info.groups[group].closed;
    });
  }
  KnownAnswerMaker maker(mesh, info, query, seed);
  std::vector<KnownAnswer> known_answers;
  for (size_t i = 0; i < kHitAttempts; ++i) {
    if (!triangles.empty()) {
      if (const auto hit = maker.OnOneOf(triangles)) known_answers.push_back(*hit);
    }
    if (i % (kHitAttempts / kMisses) == 0) {
      if (const auto miss = maker.Beside()) known_answers.push_back(*miss);
    }
  }
  known_answers.push_back(
      {.segment = {{NAN, 0, 0}, {}}, .expected = KnownAnswer::Expected::kInvalid});
  return known_answers;
}

std::optional<std::string> FindFault(const KnownAnswer& known, const Mesh& mesh, const Query& query,
                                     const Result& result, size_t index) {
  using enum KnownAnswer::Expected;
  const Outcome outcome = result.outcomes[index];
  const KnownAnswer::Expected answer = outcome.is_hit()    ? kHit
                                       : outcome.is_miss() ? kMiss
                                                           : kInvalid;
  std::optional<std::string> fault;
  if (answer != known.expected) {
    fault = fmt::format("{} instead of {}", AnswerName(answer), AnswerName(known.expected));
  } else if (answer == kHit) {
    fault = FindHitFault(known, mesh, KindOf(query), result, index);
  }
  if (!fault) return std::nullopt;
  const Kind kind = KindOf(query);
  const std::array coordinates = CoordinatesFor(kind, known.segment, mesh.up_axis);
  return fmt::format("{} at {} got {}", KindName(kind),
                     fmt::join(std::span(coordinates).first(FloatsPerItem(kind)), ","), *fault);
}

}  // namespace trihit::load
