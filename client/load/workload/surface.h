// The part of a mesh that a query sees, and seeded points on it.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "proto/model/filtering.h"
#include "proto/model/query_kind.h"
#include "trihit/mesh.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit::load {

using Point = std::array<double, 3>;

inline Point ToPoint(Vec3 v) { return {v.x, v.y, v.z}; }
// Rounds to the nearest valid coordinates.
Vec3 ToVec3(const Point& point);
Point Moved(const Point& from, const Point& direction, double distance);
inline double Dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
double Distance(const Point& a, const Point& b);

inline size_t UpIndex(const Mesh& mesh) { return mesh.up_axis == UpAxis::kY ? 1 : 2; }
inline Point UpVector(const Mesh& mesh) {
  return mesh.up_axis == UpAxis::kY ? Point{0, 1, 0} : Point{0, 0, 1};
}

inline bool LooksFromAbove(Kind kind) { return Takes2dPoints(kind) || HasHeights(kind); }

// A query of this kind takes the first FloatsPerItem(kind) of the returned coordinates.
inline std::array<float, 6> CoordinatesFor(Kind kind, const Segment& segment, UpAxis up_axis) {
  const auto& [start, end] = segment;
  const bool x_and_z = Takes2dPoints(kind) && up_axis == UpAxis::kY;
  return {start.x, x_and_z ? start.z : start.y, start.z, end.x, end.y, end.z};
}

// A triangle in double precision, with its area and normal.
struct Facet {
  Facet(const Mesh& mesh, uint32_t triangle);

  // Takes the barycentric weights of the corners b and c.
  Point AtWeights(double b, double c) const;

  std::array<Point, 3> corners;
  double area = 0;
  Point normal = {};  // Of unit length, if there is an area.
};

// The triangles that have an area and pass the filter.
std::vector<uint32_t> VisibleTriangles(const Mesh& mesh, const Filter& filter);

// The standard fixes the output of this generator but not that of the distributions. A seed draws
// the same points on every system only because the conversions are done here.
class Random {
 public:
  explicit Random(uint64_t seed) : bits_(seed) {}

  // Returns a number from 0 up to, but not including, 1.
  double Fraction() { return static_cast<double>(bits_() >> 11) * 0x1p-53; }
  double Signed() { return 2 * Fraction() - 1; }
  size_t Below(size_t count) { return bits_() % count; }

 private:
  std::mt19937_64 bits_;
};

// Returns a unit vector, which is 0 on `flat_axis` if one is given.
Point RandomDirection(Random& random, std::optional<size_t> flat_axis = {});

struct Drawing {
  size_t count = 0;
  uint64_t seed = 0;
  // How far a start is moved off the surface, at the most, on each axis.
  double scatter = 0;
  double segment_length = 0;
  // If set, each start is lifted until this shape is clear of the triangle that it was drawn from.
  std::optional<Sweep> shape = {};
};

// Draws segments in random directions, whose starts are spread by area over the visible triangles.
StatusOr<std::vector<Segment>> DrawSegments(const Mesh& mesh, const Filter& filter,
                                            const Drawing& drawing);

}  // namespace trihit::load
