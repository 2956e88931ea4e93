#include "client/load/workload/known_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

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
// Each known landing of a Move takes a scan of the mesh. This bounds the triangles of all scans.
constexpr size_t kMaxTrianglesScanned = 50'000'000;

double SkinOf(const Move& move) { return move.skin.value_or(move.radius / 20); }

bool LooksFromAbove(Kind kind) { return Takes2dPoints(kind) || HasHeights(kind); }

// How far to the side of an item each kind can find a triangle.
double SideReach(const Locate&) { return 0; }
double SideReach(const Thick& thick) { return thick.half_thickness; }
double SideReach(const Nearest& nearest) { return nearest.max_distance; }
double SideReach(const Ground&) { return 0; }
double SideReach(const Raycast&) { return 0; }
double SideReach(const Inside&) { return 0; }
double SideReach(const Sweep& sweep) { return sweep.radius + std::abs(sweep.half_axis.x); }
double SideReach(const Move& move) { return move.radius + 2 * SkinOf(move); }

class KnownAnswerMaker {
 public:
  KnownAnswerMaker(const Mesh& mesh, const MeshInfo& info, const Query& query,
                   const std::vector<uint32_t>& triangles, uint64_t seed)
      : mesh_(mesh),
        triangles_(triangles),
        query_(query),
        low_(ToPoint(info.bounds_min)),
        high_(ToPoint(info.bounds_max)),
        size_(Distance(low_, high_)),
        tolerance_(kRelativeTolerance * std::max({Distance({}, low_), Distance({}, high_), size_}) +
                   std::numeric_limits<float>::min()),
        random_(seed) {}

  // Makes an item that hits one of the triangles, or nothing if rounding could change its answer.
  std::optional<KnownAnswer> OnATriangle() {
    const uint32_t triangle = triangles_[random_.Below(triangles_.size())];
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
    const Vec3 end = ToVec3({point[0], high_[1], low_[2]});
    return KnownAnswer{
        .segment = {ToVec3(point), end}, .expected = KnownAnswer::Expected::kMiss, .end = end};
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

  // The shape starts on a corner, or its centre heads through the triangle's from a distance.
  bool Expect(const Sweep& sweep, const Site& site, KnownAnswer& known) const {
    const double extent = sweep.radius + Distance({}, ToPoint(sweep.half_axis));
    const double half = size_ / 20 + 10 * tolerance_ + extent;
    const double tolerance = tolerance_ + kRelativeTolerance * extent;
    const Point start = Moved(site.point, site.facet.normal, site.at_corner ? 0 : half);
    const Point end = Moved(site.point, site.facet.normal, -half);
    known.segment = {ToVec3(start), ToVec3(end)};
    known.most = site.at_corner ? 0 : half - sweep.radius + tolerance;
    known.reach = known.most + extent + tolerance;
    return std::max(Distance({}, start), Distance({}, end)) < kMaxCoordinate &&
           (!site.at_corner || sweep.radius > tolerance);
  }

  // A character drops onto the centre of a floor that has nothing above it, and must stand there.
  bool Expect(const Move& move, const Site& site, KnownAnswer& known) {
    const Point up = UpVector(mesh_);
    const Point normal = Moved({}, site.facet.normal, Dot(site.facet.normal, up) < 0 ? -1 : 1);
    const double rise = Dot(normal, up);
    // The floor is a degree gentler than the limit, so that no rounding makes it a wall.
    const double degrees = std::clamp(move.max_slope_degrees - 1.0, 0.0, 60.0);
    const double tolerance = tolerance_ + kRelativeTolerance * move.height;
    if (site.at_corner || rise < std::cos(degrees * std::numbers::pi / 180) - 1e-14 ||
        SkinOf(move) < 2 * tolerance)
      return false;
    // With its feet at `touching`, the capsule touches the centre. It stands up to two skins away.
    const Point touching = Moved(Moved(site.point, normal, move.radius), up, -move.radius);
    const double skin_height = SkinOf(move) / rise;
    const double lift = move.radius + 4 * skin_height;
    known.segment = {ToVec3(Moved(touching, up, lift)), ToVec3(Moved(touching, up, -move.radius))};
    known.end = ToVec3(Moved(touching, up, skin_height));
    known.end_tolerance = skin_height + tolerance;
    const double margin = SideReach(move) + tolerance;
    known.reach = lift + move.radius + margin;
    const Point margins = {1, 1, 1};
    const Point low = Moved(touching, margins, -margin);
    const Point high = Moved(Moved(touching, margins, margin), up, lift + move.height);
    return std::max(Distance({}, low), Distance({}, high)) < kMaxCoordinate &&
           IsClearAbove(site.point, normal, low, high);
  }

  // Whether no triangle near the box from `low` to `high` rises above the plane through `point`.
  bool IsClearAbove(const Point& point, const Point& normal, const Point& low, const Point& high) {
    if (scanned_ >= kMaxTrianglesScanned) return false;
    return std::ranges::none_of(triangles_, [&](uint32_t triangle) {
      ++scanned_;
      const auto corner = [&](size_t i) {
        return ToPoint(mesh_.vertices[mesh_.triangles[triangle][i]]);
      };
      const std::array corners = {corner(0), corner(1), corner(2)};
      for (size_t axis = 0; axis < 3; ++axis) {
        const auto [least, most] =
            std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
        if (most < low[axis] || least > high[axis]) return false;
      }
      return std::ranges::any_of(corners, [&](const Point& at) {
        return Dot(Moved(at, point, -1), normal) > tolerance_ / 10;
      });
    });
  }

  const Mesh& mesh_;
  // The triangles that the query sees.
  const std::vector<uint32_t>& triangles_;
  const Query& query_;
  Point low_;
  Point high_;
  double size_;
  double tolerance_;
  Random random_;
  size_t scanned_ = 0;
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

std::optional<std::string> FindEndFault(const KnownAnswer& known, Vec3 end) {
  if (Distance(ToPoint(end), ToPoint(known.end)) <= known.end_tolerance) return std::nullopt;
  return fmt::format("the end {},{},{}, which is not within {:g} of {},{},{}", end.x, end.y, end.z,
                     known.end_tolerance, known.end.x, known.end.y, known.end.z);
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
  KnownAnswerMaker maker(mesh, info, query, triangles, seed);
  std::vector<KnownAnswer> known_answers;
  for (size_t i = 0; i < kHitAttempts; ++i) {
    if (!triangles.empty()) {
      if (const auto hit = maker.OnATriangle()) known_answers.push_back(*hit);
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
  if (!fault && answer != kInvalid && !result.ends.empty())
    fault = FindEndFault(known, result.ends[index]);
  if (!fault) return std::nullopt;
  const Kind kind = KindOf(query);
  const std::array coordinates = CoordinatesFor(kind, known.segment, mesh.up_axis);
  return fmt::format("{} at {} got {}", KindName(kind),
                     fmt::join(std::span(coordinates).first(FloatsPerItem(kind)), ","), *fault);
}

}  // namespace trihit::load
