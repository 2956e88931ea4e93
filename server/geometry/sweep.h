// When a moving sphere or capsule first touches a triangle.
//
// That is when its centre enters the Minkowski sum of the triangle and the shape, which is a union
// of balls around corners, cylinders around edges and slabs over faces (Ericson, Real-Time
// Collision Detection, 5.5.7). Each part is convex, so the centre is in it for one interval of
// time. Each interval is exact for an input that has moved by a few roundings of double, however
// thin the triangle or shallow the approach. The parts overlap by far more than that, so nothing
// slips between two of them, or between two triangles.

#pragma once

#include <algorithm>
#include <cmath>

#include "server/geometry/corners.h"
#include "trihit/query.h"

namespace trihit {

// A sphere has a zero `half_axis`.
struct Capsule {
  float radius;
  Vec3 half_axis;
};

// These two are relative to the scale, which is the sum of the sizes of the triangle, of the shape
// and of the offset between them. The rounding errors stay below the tolerance. A smaller radius is
// raised to the minimum, which keeps the overlap of the parts above the tolerance.
inline constexpr double kSweepTolerance = 0x1p-44;
inline constexpr double kMinSweepRadius = 0x1p-34;

namespace sweep {

using Vector = trihit::Vector<double>;

// The functions here have no branch, so a loop over them vectorizes. They divide by this in place
// of 0. It is smaller than any product of floats, and no quotient overflows.
inline constexpr double kTiny = 1e-200;

[[gnu::always_inline]] inline double Inverse(double value) {
  return 1 / (std::abs(value) < kTiny ? kTiny : value);
}

[[gnu::always_inline]] inline Vector Normalized(const Vector& v) {
  return v * Inverse(std::sqrt(Dot(v, v)));
}

// Returns the unit normal of two unit vectors. If they are nearly parallel, rounding tilts the
// cross product. Making it perpendicular to `u` again leaves the exact normal for a `v` that has
// hardly moved.
[[gnu::always_inline]] inline Vector UnitCross(const Vector& u, const Vector& v) {
  const Vector normal = Cross(u, v);
  return Normalized(normal - u * Dot(normal, u));
}

// Returns the point between -half_axis and half_axis that is nearest to a plane.
[[gnu::always_inline]] inline Vector NearestToPlane(const Vector& half_axis, const Vector& normal,
                                                    const Vector& in_plane) {
  const double fraction = Dot(normal, in_plane) * Inverse(Dot(normal, half_axis));
  return half_axis * std::min(std::max(fraction, -1.0), 1.0);
}

struct Edge {
  Vector start;
  Vector direction;
  double length;
};

[[gnu::always_inline]] inline Edge MakeEdge(const Vector& start, const Vector& along) {
  const double length = std::sqrt(Dot(along, along));
  return {start, along * Inverse(length), length};
}

// The fractions of its motion for which the centre is in some convex body. It may be empty.
struct Interval {
  double enter, exit;

  [[gnu::always_inline]] Interval operator&(const Interval& other) const {
    return {std::max(enter, other.enter), std::min(exit, other.exit)};
  }

  [[gnu::always_inline]] double FirstContact() const {
    const Interval within = *this & Interval{0, 1};
    return within.enter <= within.exit ? within.enter : INFINITY;
  }
};

// The centre starts at the origin. Each method returns when it first touches one part, or infinity.
struct MovingSphere {
  Vector motion;
  double radius;
  // Flat parts are this much narrower than their faces, since rounding could push a sharp corner
  // far out. The cylinders cover the rim.
  double rim;

  [[gnu::always_inline]] Interval InSlab(const Vector& normal, double low, double high) const {
    const double inverse = Inverse(Dot(normal, motion));
    return {(inverse > 0 ? low : high) * inverse, (inverse > 0 ? high : low) * inverse};
  }

  // Solving around the closest approach avoids the cancellation in the usual discriminant.
  [[gnu::always_inline]] Interval InBall(const Vector& centre, const Vector& velocity) const {
    const double inverse = Inverse(Dot(velocity, velocity));
    const double closest = Dot(centre, velocity) * inverse;
    const Vector gap = centre - velocity * closest;
    const double room = radius * radius - Dot(gap, gap);
    const double half = std::sqrt(std::max(room, 0.0) * inverse);
    return {room < 0 ? INFINITY : closest - half, closest + half};
  }

  [[gnu::always_inline]] double HitCorner(const Vector& corner) const {
    return InBall(corner, motion).FirstContact();
  }

  [[gnu::always_inline]] double HitEdge(const Edge& edge) const {
    const auto& [start, u, length] = edge;
    const double along = Dot(start, u);
    return (InBall(start - u * along, motion - u * Dot(motion, u)) &
            InSlab(u, along, along + length))
        .FirstContact();
  }

  // The triangle is moved back by `shift`.
  [[gnu::always_inline]] double HitFace(const Edge& ab, const Edge& bc, const Edge& ca,
                                        const Vector& normal, const Vector& shift) const {
    const auto inside = [&](const Edge& edge) __attribute__((always_inline)) {
      const Vector inward = Cross(normal, edge.direction);
      return InSlab(inward, Dot(inward, edge.start - shift) + rim, INFINITY);
    };
    const double plane = Dot(normal, ab.start - shift);
    return (InSlab(normal, plane - radius, plane + radius) & inside(ab) & inside(bc) & inside(ca))
        .FirstContact();
  }

  // The parallelogram has both edges as sides, and they start at the same corner.
  [[gnu::always_inline]] double HitParallelogram(const Edge& first, const Edge& second) const {
    const auto between = [&](const Vector& across, const Edge& edge)
        __attribute__((always_inline)) {
      const double low = Dot(across, edge.start);
      return InSlab(across, low + rim, low + Dot(across, edge.direction) * edge.length - rim);
    };
    const Vector normal = UnitCross(first.direction, second.direction);
    const double plane = Dot(normal, first.start);
    return (InSlab(normal, plane - radius, plane + radius) &
            between(Cross(normal, first.direction), second) &
            between(Cross(second.direction, normal), first))
        .FirstContact();
  }

  // Covers one edge and its first corner, against a capsule if there is an axis.
  template <bool kHasAxis>
  [[gnu::always_inline]] double HitBoundary(const Edge& edge, const Vector& half_axis) const {
    if constexpr (!kHasAxis) return std::min(HitCorner(edge.start), HitEdge(edge));
    const Edge low = {edge.start - half_axis, edge.direction, edge.length};
    const Edge high = {edge.start + half_axis, edge.direction, edge.length};
    const Edge axis = MakeEdge(low.start, half_axis * 2);
    const double ends = std::min(std::min(HitCorner(low.start), HitEdge(low)),
                                 std::min(HitCorner(high.start), HitEdge(high)));
    return std::min(ends, std::min(HitEdge(axis), HitParallelogram(low, axis)));
  }
};

[[gnu::always_inline]] inline double Scale(const Corners& t, const Vector& to_a,
                                           const Capsule& shape) {
  return SumOfSizes(to_a) + SumOfSizes(Between(t.a, t.b)) + SumOfSizes(Between(t.a, t.c)) +
         SumOfSizes(Between({}, shape.half_axis)) + shape.radius;
}

}  // namespace sweep

// Returns the fraction of the segment at which the shape first touches the triangle, or infinity.
// The triangle must have an area.
template <bool kHasAxis>
[[gnu::always_inline]] inline double SweepFraction(const Corners& t, const Segment& segment,
                                                   const Capsule& shape) {
  using sweep::Edge, sweep::MakeEdge;
  const Edge ab = MakeEdge(Between(segment.start, t.a), Between(t.a, t.b));
  const Edge bc = MakeEdge(Between(segment.start, t.b), Between(t.b, t.c));
  const Edge ca = MakeEdge(Between(segment.start, t.c), Between(t.c, t.a));
  const Vector<double> half_axis = Between({}, shape.half_axis);
  const double scale = sweep::Scale(t, ab.start, shape);
  const double tolerance = kSweepTolerance * scale;
  // The tolerance is added so that a shape which exactly touches counts as a hit.
  const sweep::MovingSphere sphere = {Between(segment.start, segment.end),
                                      std::max(shape.radius + tolerance, kMinSweepRadius * scale),
                                      tolerance};
  // Of a capsule, only the sphere that starts nearest to the plane can meet the face before an
  // edge.
  const Vector<double> normal = sweep::UnitCross(ab.direction, bc.direction);
  const Vector<double> lead =
      kHasAxis ? sweep::NearestToPlane(half_axis, normal, ab.start) : Vector<double>{};
  return std::min(std::min(sphere.HitFace(ab, bc, ca, normal, lead),
                           sphere.HitBoundary<kHasAxis>(ab, half_axis)),
                  std::min(sphere.HitBoundary<kHasAxis>(bc, half_axis),
                           sphere.HitBoundary<kHasAxis>(ca, half_axis)));
}

struct SweepContact {
  // A point of the triangle that is nearest to the shape's axis.
  SurfacePoint point;
  // The unit vector from there toward the axis, or zero if the axis touches the triangle.
  Vector<double> normal;
};

// Describes the contact when the shape has covered `fraction` of the segment.
SweepContact ContactAt(const Corners& t, const Segment& segment, const Capsule& shape,
                       double fraction);

}  // namespace trihit
