#include "client/load/workload/surface.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_validation.h"

namespace trihit::load {

Point RandomDirection(Random& random, std::optional<size_t> flat_axis) {
  while (true) {
    Point in_cube = {random.Signed(), random.Signed(), random.Signed()};
    if (flat_axis) in_cube[*flat_axis] = 0;
    const double length = Distance({}, in_cube);
    if (length > 0 && length <= 1) return Moved({}, in_cube, 1 / length);
  }
}

Vec3 ToVec3(const Point& point) {
  const auto round = [](double value) {
    return static_cast<float>(std::clamp<double>(value, -kMaxCoordinate, kMaxCoordinate));
  };
  return {round(point[0]), round(point[1]), round(point[2])};
}

Point Moved(const Point& from, const Point& direction, double distance) {
  return {from[0] + direction[0] * distance, from[1] + direction[1] * distance,
          from[2] + direction[2] * distance};
}

double Distance(const Point& a, const Point& b) {
  const Point gap = Moved(a, b, -1);
  return std::sqrt(Dot(gap, gap));
}

Facet::Facet(const Mesh& mesh, uint32_t triangle) {
  for (size_t i = 0; i < 3; ++i) corners[i] = ToPoint(mesh.vertices[mesh.triangles[triangle][i]]);
  const Point cross = AreaVector(mesh, mesh.triangles[triangle]);
  area = Distance({}, cross) / 2;
  if (area > 0) normal = Moved({}, cross, 0.5 / area);
}

Point Facet::AtWeights(double b, double c) const {
  const Point& a = corners[0];
  return Moved(Moved(a, Moved(corners[1], a, -1), b), Moved(corners[2], a, -1), c);
}

std::vector<uint32_t> VisibleTriangles(const Mesh& mesh, const Filter& filter) {
  const std::vector<bool> groups = VisibleGroups(mesh, filter);
  // This margin is far below the server's kSpareDegrees, so the server sees whatever is chosen
  // here.
  const double degrees = std::min(filter.max_slope_degrees.value_or(180), 180.0F);
  const double least_rise = std::cos(degrees * std::numbers::pi / 180) - 1e-14;
  std::vector<uint32_t> visible;
  for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (!groups[GroupOf(mesh, triangle)]) continue;
    const Facet facet(mesh, triangle);
    if (facet.area > 0 && facet.normal[UpIndex(mesh)] >= least_rise) visible.push_back(triangle);
  }
  return visible;
}

StatusOr<std::vector<Segment>> DrawSegments(const Mesh& mesh, const Filter& filter,
                                            const Drawing& drawing) {
  const std::vector<uint32_t> triangles = VisibleTriangles(mesh, filter);
  if (triangles.empty()) {
    return MakeError(StatusCode::kFailedPrecondition,
                     "no triangle with an area passes the filters, so there is nowhere to draw "
                     "points; loosen the filters, or give points with --replay");
  }
  std::vector<double> area_so_far;
  area_so_far.reserve(triangles.size());
  double area = 0;
  for (const uint32_t triangle : triangles) {
    area += Facet(mesh, triangle).area;
    area_so_far.push_back(area);
  }

  Random random(drawing.seed);
  std::vector<Segment> segments(drawing.count);
  for (Segment& segment : segments) {
    const auto chosen = std::ranges::lower_bound(area_so_far, random.Fraction() * area);
    const Facet facet(mesh, triangles[chosen - area_so_far.begin()]);
    const double b = random.Fraction();
    const double c = random.Fraction();
    Point origin = b + c > 1 ? facet.AtWeights(1 - b, 1 - c) : facet.AtWeights(b, c);
    if (const std::optional<Sweep>& shape = drawing.shape) {
      const double extent = shape->radius + std::abs(Dot(ToPoint(shape->half_axis), facet.normal));
      // Scattering moves the start by at most the square root of 3 times `scatter`.
      origin = Moved(origin, facet.normal, 1.01 * extent + 2 * drawing.scatter);
    }
    const Point start =
        Moved(origin, {random.Signed(), random.Signed(), random.Signed()}, drawing.scatter);
    segment = {ToVec3(start),
               ToVec3(Moved(start, RandomDirection(random), drawing.segment_length))};
  }
  return segments;
}

}  // namespace trihit::load
