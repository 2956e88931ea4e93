#include "client/load/workload/known_answers.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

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
                   const std::vector<uint32_t>& triangles, uint64_t seed, const MovingScene& scene)
      : mesh_(mesh),
        scene_(scene),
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
    if (scene_.RadiusOf(triangle) > 0 && (at_corner || !HoldsWhileMoving(facet)))
      return std::nullopt;
    const Point point =
        at_corner ? facet.corners[random_.Below(3)] : facet.AtWeights(1.0 / 3, 1.0 / 3);
    KnownAnswer known = {.segment = {ToVec3(point), ToVec3(point)},
                         .reach = tolerance_,
                         .triangle = triangle,
                         .tolerance = tolerance_};
    const Site site = {facet, point, at_corner};
    const bool is_known =
        std::visit([&](const auto& kind) { return Expect(kind, site, known); }, query_.kind);
    return is_known ? std::optional(known) : std::nullopt;
  }

  // Makes an item that misses, by putting it beside the mesh in x, which is never the up axis.
  std::optional<KnownAnswer> Beside() {
    const double reach = std::visit([](const auto& kind) { return SideReach(kind); }, query_.kind);
    const double gap = 2 * reach + scene_.largest_radius() + 100 * tolerance_ +
                       size_ * (1 + random_.Fraction()) / 8;
    Point point = {random_.Below(2) == 0 ? low_[0] - gap : high_[0] + gap, low_[1], high_[2]};
    if (std::abs(point[0]) > kMaxCoordinate) return std::nullopt;
    const Vec3 end = ToVec3({point[0], high_[1], low_[2]});
    return KnownAnswer{
        .segment = {ToVec3(point), end}, .expected = KnownAnswer::Expected::kMiss, .end = end};
  }

 private:
  struct Site {
    const Facet& facet;
    Point point;
    // A corner lies exactly on its triangle, but a centre does so only to within rounding.
    bool at_corner;
  };

  // A moving triangle's corners are rounded anew in each tick, which could take its slope past a
  // limit. A character's landing depends on what else moves nearby.
  bool HoldsWhileMoving(const Facet& facet) const {
    const std::optional<float> limit = query_.filter.max_slope_degrees;
    const double rise = std::clamp(facet.normal[UpIndex(mesh_)], -1.0, 1.0);
    return KindOf(query_) != Kind::kMove &&
           (!limit || std::acos(rise) * 180 / std::numbers::pi < *limit - 1);
  }

  static bool Expect(const Locate&, const Site&, KnownAnswer&) { return true; }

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

  static bool Expect(const Inside&, const Site& site, KnownAnswer& known) {
    known.reach = kUnlimited;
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
    known.tolerance = tolerance;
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

  // Whether no triangle near the box from `low` to `high` rises above the plane through `point`,
  // and none that moves comes near it.
  bool IsClearAbove(const Point& point, const Point& normal, const Point& low, const Point& high) {
    if (scanned_ >= kMaxTrianglesScanned) return false;
    return std::ranges::none_of(triangles_, [&](uint32_t triangle) {
      ++scanned_;
      const auto corner = [&](size_t i) {
        return ToPoint(mesh_.vertices[mesh_.triangles[triangle][i]]);
      };
      const std::array corners = {corner(0), corner(1), corner(2)};
      const double radius = scene_.RadiusOf(triangle);
      for (size_t axis = 0; axis < 3; ++axis) {
        const auto [least, most] =
            std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
        if (most + radius < low[axis] || least - radius > high[axis]) return false;
      }
      return radius > 0 || std::ranges::any_of(corners, [&](const Point& at) {
               return Dot(Moved(at, point, -1), normal) > tolerance_ / 10;
             });
    });
  }

  const Mesh& mesh_;
  const MovingScene& scene_;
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

}  // namespace

std::vector<KnownAnswer> MakeKnownAnswers(const Mesh& mesh, const MeshInfo& info,
                                          const Query& query, uint64_t seed,
                                          const MovingScene& scene) {
  std::vector<uint32_t> triangles = VisibleTriangles(mesh, query.filter);
  if (KindOf(query) == Kind::kInside) {
    std::erase_if(triangles, [&](uint32_t triangle) {
      const uint32_t group = GroupOf(mesh, triangle);
      return group >= info.groups.size() || !info.groups[group].closed;
    });
  }
  KnownAnswerMaker maker(mesh, info, query, triangles, seed, scene);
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

KnownAnswer AtPhase(KnownAnswer known, const MovingScene& scene, double phase) {
  if (known.expected != KnownAnswer::Expected::kHit || scene.RadiusOf(known.triangle) == 0)
    return known;
  const Point offset = scene.OffsetOf(known.triangle, phase);
  for (Vec3* end : {&known.segment.start, &known.segment.end})
    *end = ToVec3(Moved(ToPoint(*end), offset, 1));
  return known;
}

}  // namespace trihit::load
