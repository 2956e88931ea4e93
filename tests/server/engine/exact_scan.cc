#include "tests/server/engine/exact_scan.h"

#include <numbers>
#include <stdexcept>
#include <vector>

#include "tests/server/engine/exact_geometry.h"
#include "tests/support/meshes/classic_tests.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {

using exact::Dot;
using exact::Minus;
using exact::Point;
using exact::Spot;
using exact::WeightsAlong;
using exact::Whole;

class ExactScan::Scan {
 public:
  explicit Scan(const Mesh& mesh) : mesh_(mesh), up_(mesh.up_axis == UpAxis::kY ? 1 : 2) {
    std::map<std::tuple<uint32_t, Point, Point>, int> balances;
    closed_.resize(std::max<size_t>(mesh.group_names.size(), 1));
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
      const exact::Corners t = {Whole(Corner(i, 0)), Whole(Corner(i, 1)), Whole(Corner(i, 2))};
      corners_.push_back(t);
      normals_.push_back(exact::Normal(t[0], t[1], t[2]));
      if (HasArea(i)) closed_[Group(i)] = true;
      for (int m = 0; m < 3; ++m) {
        ++balances[{Group(i), t[m], t[(m + 1) % 3]}];
        --balances[{Group(i), t[(m + 1) % 3], t[m]}];
      }
    }
    for (const auto& [edge, balance] : balances) {
      if (balance != 0) closed_[std::get<0>(edge)] = false;
    }
  }

  bool HasArea(size_t i) const { return normals_[i] != Point{}; }
  bool IsClosed(uint32_t group) const { return closed_[group]; }
  size_t size() const { return corners_.size(); }

  std::array<double, 3> UnitNormal(size_t i) const {
    const double length = std::sqrt(Dot(normals_[i], normals_[i]).get_d());
    return {normals_[i][0].get_d() / length, normals_[i][1].get_d() / length,
            normals_[i][2].get_d() / length};
  }

  template <typename Kind>
  std::map<int32_t, TrueHit> Hits(const Kind& kind, const Filter& filter, size_t item) const {
    std::map<int32_t, TrueHit> hits;
    for (size_t i = 0; i < size(); ++i) {
      if (!IsSeen(i, filter)) continue;
      if (const std::optional<TrueHit> hit = Try(kind, item, i))
        hits[static_cast<int32_t>(i)] = *hit;
    }
    return hits;
  }

  std::map<int32_t, TrueHit> Hits(const Inside& kind, const Filter& filter, size_t item) const {
    std::map<int32_t, TrueHit> hits;
    for (uint32_t group = 0; group < closed_.size(); ++group) {
      std::vector<size_t> solid;
      for (size_t i = 0; closed_[group] && i < size(); ++i) {
        if (Group(i) == group && IsSeen(i, filter)) solid.push_back(i);
      }
      const bool touches = std::ranges::any_of(solid, [&](size_t i) {
        return Try(Thick{kind.points, 0}, item, i).has_value();
      });
      if (touches || WindingNumber(solid, Whole(kind.points[item])) != 0) {
        hits[static_cast<int32_t>(solid[0])] = {.rank = static_cast<double>(group)};
      }
    }
    return hits;
  }

  template <typename Kind>
    requires std::same_as<Kind, Sweep> || std::same_as<Kind, Move>
  std::map<int32_t, TrueHit> Hits(const Kind&, const Filter&, size_t) const {
    throw std::logic_error("the exact scan lists no hits for a moving shape");
  }

  bool IsSeen(size_t i, const Filter& filter) const {
    const std::string name = mesh_.group_names.empty() ? "default" : mesh_.group_names[Group(i)];
    const auto names = [&](const auto& list) { return std::ranges::count(list, name) > 0; };
    if (!HasArea(i) || names(filter.skip_groups)) return false;
    if (!filter.only_groups.empty() && !names(filter.only_groups)) return false;
    if (!filter.max_slope_degrees) return true;
    const auto n = UnitNormal(i);
    return std::atan2(std::hypot(n[0], n[3 - up_]), n[up_]) * 180 / std::numbers::pi <=
           *filter.max_slope_degrees + 0.001;
  }

 private:
  Vec3 Corner(size_t i, int corner) const { return mesh_.vertices[mesh_.triangles[i][corner]]; }
  uint32_t Group(size_t i) const { return mesh_.groups.empty() ? 0 : mesh_.groups[i]; }
  Vec2 FromAbove(const Vec3& v) const { return {v.x, up_ == 1 ? v.z : v.y}; }

  bool RectangleHolds(size_t i, Vec2 p) const {
    const Vec2 a = FromAbove(Corner(i, 0)), b = FromAbove(Corner(i, 1)),
               c = FromAbove(Corner(i, 2));
    return p.x >= std::min({a.x, b.x, c.x}) && p.x <= std::max({a.x, b.x, c.x}) &&
           p.y >= std::min({a.y, b.y, c.y}) && p.y <= std::max({a.y, b.y, c.y});
  }

  std::optional<TrueHit> OnVertical(Vec2 flat, size_t i) const {
    if (!RectangleHolds(i, flat)) return std::nullopt;
    Point p, way;
    p[0] = Whole(flat.x);
    p[3 - up_] = Whole(flat.y);
    way[up_] = 1;
    const auto weights = WeightsAlong(way, p, corners_[i]);
    if (!weights) return std::nullopt;
    const auto position = Spot(*weights, corners_[i], p).position;
    return TrueHit{position[up_], position, -position[up_]};
  }

  std::optional<TrueHit> Try(const Locate& kind, size_t item, size_t i) const {
    const Vec2 p = kind.points[item];
    std::optional<TrueHit> hit;
    if (kind.algorithm <= Algorithm::kExact) {
      hit = OnVertical(p, i);
    } else if (normals_[i][up_] != 0 && RectangleHolds(i, p) &&
               PassesClassicTest(kind.algorithm, FromAbove(Corner(i, 0)), FromAbove(Corner(i, 1)),
                                 FromAbove(Corner(i, 2)), p)) {
      hit = TrueHit{};
    }
    if (hit) hit->rank = static_cast<double>(i);
    return hit;
  }

  std::optional<TrueHit> Try(const Ground& kind, size_t item, size_t i) const {
    return OnVertical(FromAbove(kind.points[item]), i);
  }

  std::optional<TrueHit> Try(const Thick& kind, size_t item, size_t i) const {
    const Point p = Whole(kind.points[item]);
    const mpz_class h = Whole(kind.half_thickness);
    const mpz_class offset = Dot(normals_[i], Minus(p, corners_[i][0]));
    if (offset * offset > h * h * Dot(normals_[i], normals_[i])) return std::nullopt;
    const auto weights = WeightsAlong(normals_[i], p, corners_[i]);
    if (!weights) return std::nullopt;
    const Spot spot(*weights, corners_[i], p);
    return TrueHit{spot.distance() * sgn(offset), spot.position, spot.distance()};
  }

  std::optional<TrueHit> Try(const Nearest& kind, size_t item, size_t i) const {
    const Spot spot = exact::NearestSpot(Whole(kind.points[item]), normals_[i], corners_[i]);
    return TrueHit{spot.distance(), spot.position, spot.distance()};
  }

  std::optional<TrueHit> Try(const Raycast& kind, size_t item, size_t i) const {
    const Point start = Whole(kind.segments[item].start);
    const Point end = Whole(kind.segments[item].end);
    if (Side(start, i) * Side(end, i) > 0) return std::nullopt;
    const auto weights = WeightsAlong(Minus(end, start), start, corners_[i]);
    if (!weights) return std::nullopt;
    const Spot spot(*weights, corners_[i], start);
    return TrueHit{spot.distance(), spot.position, spot.distance()};
  }

  int Side(const Point& p, size_t i) const {
    return sgn(Dot(normals_[i], Minus(p, corners_[i][0])));
  }

  // For a point that is not on the surface. Tries random rays until one meets no edge.
  int WindingNumber(const std::vector<size_t>& solid, const Point& p) const {
    for (Random random(1);;) {
      const Point way = Whole(random.Around({}, 1));
      int winding = 0;
      bool clean = true;
      for (const size_t i : solid) {
        const int heading = sgn(Dot(way, normals_[i]));
        const auto weights =
            Side(p, i) * heading < 0 ? WeightsAlong(way, p, corners_[i]) : std::nullopt;
        if (!weights) continue;
        clean &= std::ranges::min(*weights) > 0;
        winding += heading;
      }
      if (clean) return winding;
    }
  }

  const Mesh& mesh_;
  int up_;
  std::vector<exact::Corners> corners_;
  std::vector<Point> normals_;
  std::vector<bool> closed_;
};

ExactScan::ExactScan(const Mesh& mesh) : scan_(std::make_unique<Scan>(mesh)) {}
ExactScan::~ExactScan() = default;

std::map<int32_t, TrueHit> ExactScan::Hits(const Query& query, size_t item) const {
  return std::visit([&](const auto& kind) { return scan_->Hits(kind, query.filter, item); },
                    query.kind);
}

bool ExactScan::Sees(const Filter& filter, size_t triangle) const {
  return triangle < scan_->size() && scan_->IsSeen(triangle, filter);
}

std::array<double, 3> ExactScan::UnitNormal(size_t triangle) const {
  return scan_->UnitNormal(triangle);
}
bool ExactScan::IsClosed(uint32_t group) const { return scan_->IsClosed(group); }

uint32_t ExactScan::degenerate_count() const {
  uint32_t count = 0;
  for (size_t i = 0; i < scan_->size(); ++i) count += scan_->HasArea(i) ? 0 : 1;
  return count;
}

}  // namespace trihit::testing
