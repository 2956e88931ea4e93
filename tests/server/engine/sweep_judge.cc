// When a shape grazes a triangle, the time of impact changes far more than the input does. So an
// answer is not compared with a true time. It is judged by the exact gaps that it leaves.

#include "tests/server/engine/sweep_judge.h"

#include <fmt/format.h>

#include <bit>

#include "tests/server/engine/double3.h"
#include "tests/server/engine/exact_separation.h"
#include "tests/server/engine/judge.h"

namespace trihit::testing {
namespace {

Double3 ToDouble(const exact::Point& p) {
  const auto real = [](const mpz_class& units) { return exact::Quotient(units, 1, 1); };
  return {real(p[0]), real(p[1]), real(p[2])};
}

bool IsNoValue(float value) { return std::bit_cast<uint32_t>(value) == 0x7FC00000; }

class SweepJudge {
 public:
  SweepJudge(const Mesh& mesh, const ExactScan& scan, const Query& query, const Result& result,
             size_t item)
      : mesh_(mesh),
        scan_(scan),
        query_(query),
        result_(result),
        item_(item),
        sweep_(std::get<Sweep>(query.kind)),
        outcome_(result.outcomes.at(item)),
        start_(exact::Whole(sweep_.segments[item].start)),
        end_(exact::Whole(sweep_.segments[item].end)),
        half_axis_(exact::Whole(sweep_.half_axis)),
        largest_(sweep_.radius) {
    for (const exact::Point& p : Outline(start_, end_)) {
      largest_ = std::max(largest_, ToDouble(p).Largest());
    }
  }

  std::string Fault() const {
    if (outcome_.is_miss()) return HoldsNoValue() ? FaultOnTheWay(end_) : "a miss has a value";
    const int32_t triangle = outcome_.triangle();
    if (!outcome_.is_hit() || !scan_.Sees(query_.filter, triangle)) {
      return fmt::format("{} is invalid, hidden or without an area", triangle);
    }
    const double tolerance = Tolerance(triangle);
    const double length = ToDouble(exact::Minus(end_, start_)).Length();
    const float distance = result_.distances.at(item_);
    if (!(distance >= 0 && distance <= (length == 0 ? 0 : length + tolerance))) {
      return fmt::format("the distance is {}, on a segment of length {}", distance, length);
    }
    const exact::Point stop = CentreAt(distance == 0 ? 0 : std::min(distance / length, 1.0));
    const Double3 separation = ToDouble(exact::Separation(ExactCorners(triangle), Axis(stop)));
    if (const double gap = separation.Length() - sweep_.radius; gap > tolerance) {
      return fmt::format("at {}, the shape is still {} from {}, with a tolerance of {}", distance,
                         gap, triangle, tolerance);
    }
    const std::string fault = distance > 0 ? FaultOnTheWay(stop) : "";
    return fault.empty() ? FaultInContact(stop, separation) : fault;
  }

 private:
  std::array<Double3, 3> CornersOf(int32_t triangle) const {
    const auto [a, b, c] = mesh_.triangles[triangle];
    return {Double3::Of(mesh_.vertices[a]), Double3::Of(mesh_.vertices[b]),
            Double3::Of(mesh_.vertices[c])};
  }

  std::vector<exact::Point> ExactCorners(int32_t triangle) const {
    const auto [a, b, c] = mesh_.triangles[triangle];
    return {exact::Whole(mesh_.vertices[a]), exact::Whole(mesh_.vertices[b]),
            exact::Whole(mesh_.vertices[c])};
  }

  // The contract's rounding of lengths. A miss has no triangle, and only the query counts.
  double Tolerance(int32_t triangle) const {
    double largest = largest_;
    if (triangle >= 0) {
      for (const Double3& p : CornersOf(triangle)) largest = std::max(largest, p.Largest());
    }
    return 1e-6 * largest + 0x1p-149;
  }

  exact::Point CentreAt(double fraction) const {
    exact::Point centre;
    for (int k = 0; k < 3; ++k) centre[k] = start_[k] + mpq_class(fraction) * (end_[k] - start_[k]);
    return centre;
  }

  std::vector<exact::Point> Axis(const exact::Point& centre) const {
    return {exact::Minus(centre, half_axis_), exact::Plus(centre, half_axis_)};
  }

  // Returns the corners of the parallelogram that the axis sweeps between two centres.
  std::vector<exact::Point> Outline(const exact::Point& from, const exact::Point& to) const {
    return {Axis(from)[0], Axis(from)[1], Axis(to)[0], Axis(to)[1]};
  }

  bool HoldsNoValue() const {
    for (const auto* column :
         {&result_.positions, &result_.normals, &result_.weights, &result_.contact_normals}) {
      if (column->empty()) continue;
      const Vec3& v = (*column)[item_];
      if (!IsNoValue(v.x) || !IsNoValue(v.y) || !IsNoValue(v.z)) return false;
    }
    return IsNoValue(result_.distances.at(item_)) &&
           (result_.groups.empty() || result_.groups[item_] == -1);
  }

  // Saves exact work by finding a separating axis in double. Any direction gives a lower bound on
  // the distance, and a thousandth of the tolerance covers the rounding of the projections.
  bool IsSurelyClear(const std::array<Double3, 4>& outline, int32_t triangle) const {
    const std::array<Double3, 3> t = CornersOf(triangle);
    const double least_gap = sweep_.radius + Tolerance(triangle) / 1000;
    const auto separates = [&](const Double3& direction) {
      const auto along = [unit = direction.Unit()](const Double3& p) { return unit.Dot(p); };
      const auto [low, high] = std::minmax({along(t[0]), along(t[1]), along(t[2])});
      const auto [near, far] =
          std::minmax({along(outline[0]), along(outline[1]), along(outline[2]), along(outline[3])});
      return std::max(low - far, near - high) > least_gap;
    };
    const Double3 axis = outline[1] - outline[0];
    const Double3 motion = outline[2] - outline[0];
    const Double3 normal = (t[1] - t[0]).Cross(t[2] - t[0]).Unit();
    for (const Double3& direction : {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, normal, axis.Cross(motion)}) {
      if (separates(direction)) return true;
    }
    for (int i = 0; i < 3; ++i) {
      const Double3 edge = t[(i + 1) % 3] - t[i];
      for (const Double3& other : {motion, axis, normal}) {
        if (separates(edge.Cross(other))) return true;
      }
    }
    return false;
  }

  // A shape that is thinner than the tolerance never sinks in deeper than that, so its centre's
  // path is checked as well. It may end up to `margin` beyond the triangle's plane.
  bool CentrePasses(int32_t triangle, const exact::Point& stop, double margin) const {
    const std::vector<exact::Point> t = ExactCorners(triangle);
    const exact::Point normal = exact::Normal(t[0], t[1], t[2]);
    const mpz_class before = exact::Dot(normal, exact::Minus(start_, t[0]));
    const mpz_class after = exact::Dot(normal, exact::Minus(stop, t[0]));
    const mpz_class units(std::ldexp(margin, exact::kUnitBits));
    return before * after < 0 && after * after > units * units * exact::Dot(normal, normal) &&
           exact::WeightsAlong(exact::Minus(end_, start_), start_, {t[0], t[1], t[2]});
  }

  // Names a triangle that the shape enters before its centre reaches `stop`.
  std::string FaultOnTheWay(const exact::Point& stop) const {
    const std::vector<exact::Point> outline = Outline(start_, stop);
    std::array<Double3, 4> rounded;
    std::ranges::transform(outline, rounded.begin(), ToDouble);
    for (int32_t triangle = 0; triangle < std::ssize(mesh_.triangles); ++triangle) {
      if (IsSurelyClear(rounded, triangle) || !scan_.Sees(query_.filter, triangle)) continue;
      const double tolerance = std::max(Tolerance(triangle), Tolerance(outcome_.triangle()));
      if (CentrePasses(triangle, stop, outcome_.is_hit() ? tolerance : 0)) {
        return fmt::format("the centre passes through {}", triangle);
      }
      if (sweep_.radius <= tolerance) continue;
      const double depth =
          sweep_.radius - ToDouble(exact::Separation(ExactCorners(triangle), outline)).Length();
      if (depth > tolerance) {
        return fmt::format("the shape sinks {} into {}, with a tolerance of {}", depth, triangle,
                           tolerance);
      }
    }
    return "";
  }

  // `separation` leads from the reported triangle to the axis at `stop`.
  std::string FaultInContact(const exact::Point& stop, const Double3& separation) const {
    const int32_t triangle = outcome_.triangle();
    const double tolerance = Tolerance(triangle);
    std::vector<Double3> allowed = {separation};
    if (query_.details.positions) {
      const Vec3& reported = result_.positions.at(item_);
      if (!std::isfinite(Double3::Of(reported).Length())) return "the position is not finite";
      // Where the axis is parallel to an edge or to the face, many points are nearest. Any will do,
      // if it and its point on the axis are nearest to each other. The position and the distance
      // are both rounded, which the slack allows for.
      const exact::Point position = exact::Whole(reported);
      const exact::Point to_axis = exact::Separation({position}, Axis(stop));
      const exact::Point back =
          exact::Separation(ExactCorners(triangle), {exact::Plus(position, to_axis)});
      const double slack = 3 * tolerance;
      if (ToDouble(to_axis).Length() > separation.Length() + slack ||
          ToDouble(exact::Minus(to_axis, back)).Length() > slack) {
        return "the position is not nearest to the axis";
      }
      allowed.push_back(ToDouble(to_axis));
    }
    if (query_.details.contact_normals) {
      const Double3 normal = Double3::Of(result_.contact_normals.at(item_));
      const auto lies_along = [&](const Double3& v) {
        return (normal * v.Length() - v).Largest() <= 1e-5 * v.Length() + 2 * tolerance;
      };
      const bool right = normal.Length() == 0 ? separation.Length() <= tolerance
                                              : std::abs(normal.Length() - 1) <= 2e-5 &&
                                                    std::ranges::any_of(allowed, lies_along);
      if (!right) {
        return fmt::format("the contact normal ({}, {}, {}) is not along ({}, {}, {})", normal.x,
                           normal.y, normal.z, separation.x, separation.y, separation.z);
      }
    }
    // The weights are judged against the reported position, so a test must ask for both.
    const Vec3 p =
        query_.details.positions || query_.details.weights ? result_.positions.at(item_) : Vec3{};
    return FaultInDetails(mesh_, scan_, query_.details, result_, item_, {p.x, p.y, p.z}, tolerance);
  }

  const Mesh& mesh_;
  const ExactScan& scan_;
  const Query& query_;
  const Result& result_;
  size_t item_;
  const Sweep& sweep_;
  Outcome outcome_;
  exact::Point start_;
  exact::Point end_;
  exact::Point half_axis_;
  // The largest coordinate of the query, with the radius and the ends of the axis.
  double largest_;
};

}  // namespace

std::string FaultInSweep(const Mesh& mesh, const ExactScan& scan, const Query& query,
                         const Result& result, size_t item) {
  return SweepJudge(mesh, scan, query, result, item).Fault();
}

}  // namespace trihit::testing
