// Float tests of a point or a segment against a vector of triangles, and their error bounds.
//
// The bounds are to first order in u = 2^-24, and a fused multiply-add only removes a rounding. R
// is at least the distance from the point to any corner, and at least the length of any edge. They
// rest on four facts:
//
//   * The difference of two points is off by u times its length.
//   * A dot product adds 3u |a| |b|, since each term meets one product and at most two sums.
//   * A cross product adds 2.2u |a| |b|. The subtractions give u, and the products give u times a
//     vector of sums such as |a.y b.z| + |a.z b.y|, whose length is at most 2 / sqrt(3) |a| |b|.
//   * A stored unit normal is off by 1.5u, of which u is its rounding and the rest kAccuracy. It
//     was computed accurately, so no error here grows as a triangle gets thin.

#if defined(TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#endif

#include <cfloat>

#include "server/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// The distance from the plane is normal . to_a. The normal gives 1.5uR, to_a gives uR and the dot
// product 3uR. A direction in place of to_a has the same bound, with its length for R.
inline constexpr float kPlaneError = 5.5F * kUnitRoundoff;

// The side of an edge is edge . (direction x to_corner). The factors give u + 1.5u + u, and the
// products 2.2u + 3u, each times R |edge| |direction|.
inline constexpr float kSideError = 8.7F * kUnitRoundoff;

// For the distance from an edge, rounding to_start and the edge moves the edge by 2uR. The nearest
// point's parameter is a quotient of two dot products, whose 7u move it by 7uR along the edge.
// Forming the gap adds 2uR, and its length 1.5uR for the dot product and uR for the root.
inline constexpr float kEdgeDistanceError = 13.5F * kUnitRoundoff;

// Each test allows kRelativeSlack times R. Beyond its own error, that leaves over 16uR for the
// higher orders, the at most four roundings that form an interval's end, and the two of a refined
// key.

static_assert(std::max({kPlaneError, kSideError, kEdgeDistanceError}) < kRelativeSlack / 2);

// The square of a length below 2^-63 underflows, so a distance may be off by that much more.
inline constexpr float kMinSlack = 0x1p-58F;
// An underflow in a cross product loses under 2^-147, which an edge multiplies by under 2^33.
inline constexpr float kMinSideSlack = 0x1p-110F;

// Completes triangles that have no stored normal. The cross product of two rounded edges is off
// by 4.2u times their lengths, which tilts the unit normal by at most twice that over its length,
// and never by more than 2. Normalizing adds 4u. A float test may count the tilt twice. The
// constant covers underflow.
HWY_INLINE Triangles WithFloatNormals(const Points& a, const Points& b, const Points& c) {
  const Points ab = Minus(b, a), ac = Minus(c, a);
  const auto sum_of_sizes = [](const Points& v)
                                HWY_ATTR { return hn::Abs(v.x) + hn::Abs(v.y) + hn::Abs(v.z); };
  const Floats ab_size = sum_of_sizes(ab), ac_size = sum_of_sizes(ac);
  const Points n = Cross(ab, ac);
  const Floats inverse = Splat(1) / hn::Sqrt(Dot(n, n) + Splat(FLT_MIN));
  const Floats tilt =
      hn::MulAdd(ab_size * ac_size, Splat(18 * kUnitRoundoff), Splat(0x1p-60F)) * inverse;
  return {a,
          b,
          c,
          {n.x * inverse, n.y * inverse, n.z * inverse},
          ab_size + ac_size,
          hn::Min(tilt, Splat(4.5F)) + Splat(kRelativeSlack + 8 * kUnitRoundoff)};
}

// What a float test proves about the keys of a vector of triangles.
struct KeyInterval {
  // The other lanes are misses.
  Mask possible;
  // If the lane is a hit, its key is at least this.
  Floats lower;
  // If this is within the query's limit, the lane is a hit with a key of at most this.
  Floats upper;
  // Whether the line that the shape's Refine asks about passes through the triangle.
  Verdict crossing;
};

// Triangles with the query point as their origin.
struct RelativeTriangles {
  Points to_a, to_b, to_c;
  Points ab, bc, ca;
  Points normal;
  Floats size;
  Floats relative_slack;
  // The allowance for a length's error.
  Floats slack;
};

HWY_INLINE RelativeTriangles RelativeTo(const Vec3& point, const Triangles& t) {
  const Points p = Splat(point);
  const Points to_a = Minus(t.a, p);
  const Floats r = hn::Abs(to_a.x) + hn::Abs(to_a.y) + (hn::Abs(to_a.z) + t.size);
  return {to_a,
          Minus(t.b, p),
          Minus(t.c, p),
          Minus(t.b, t.a),
          Minus(t.c, t.b),
          Minus(t.a, t.c),
          t.normal,
          t.size,
          t.relative_slack,
          hn::MulAdd(r, t.relative_slack, Splat(kMinSlack))};
}

// On which side of each edge the line through the point passes. `length` is at least that of the
// direction.
HWY_INLINE Sides SidesAlong(const RelativeTriangles& t, const Points& direction, Floats length) {
  const Points across_a = Cross(direction, t.to_a);
  return {Dot(t.ab, across_a), Dot(t.bc, Cross(direction, t.to_b)), Dot(t.ca, across_a),
          hn::MulAdd(t.slack, t.size * length, Splat(kMinSideSlack))};
}

HWY_INLINE Verdict IsOverFace(const RelativeTriangles& t) {
  const Sides sides = SidesAlong(t, t.normal, Splat(1));
  const Floats least = Min3(sides.ab, sides.bc, sides.ca);
  return {least >= hn::Neg(sides.error), least > sides.error};
}

HWY_INLINE Floats DistanceFromPlane(const RelativeTriangles& t) {
  return hn::Abs(Dot(t.normal, t.to_a));
}

HWY_INLINE Floats DistanceFromEdges(const RelativeTriangles& t) {
  const auto squared = [](const Points& to_start, const Points& edge) HWY_ATTR {
    const Floats back = Dot(to_start, edge) / hn::Max(Dot(edge, edge), Splat(FLT_MIN));
    const Floats clamped = hn::Max(hn::Min(back, Splat(0)), Splat(-1));
    const Points gap = {hn::NegMulAdd(clamped, edge.x, to_start.x),
                        hn::NegMulAdd(clamped, edge.y, to_start.y),
                        hn::NegMulAdd(clamped, edge.z, to_start.z)};
    return Dot(gap, gap);
  };
  return hn::Sqrt(Min3(squared(t.to_a, t.ab), squared(t.to_b, t.bc), squared(t.to_c, t.ca)));
}

HWY_INLINE Floats NotBelowZero(Floats values) { return hn::Max(values, Splat(0)); }

// The key is the distance from the plane, for a point over the face.
HWY_INLINE KeyInterval SlabInterval(const RelativeTriangles& t) {
  const Verdict over = IsOverFace(t);
  const Floats distance = DistanceFromPlane(t);
  return {over.maybe, NotBelowZero(distance - t.slack),
          hn::IfThenElse(over.surely, distance + t.slack, Splat(kInfinity)), over};
}

// The key is the distance. That from the plane is never more, and that from the edges never less.
HWY_INLINE KeyInterval DistanceInterval(const RelativeTriangles& t) {
  const Verdict over = IsOverFace(t);
  const Floats plane = DistanceFromPlane(t);
  const Floats edges = DistanceFromEdges(t);
  return {hn::FirstN(FloatTag(), kWidth),
          NotBelowZero(hn::IfThenElse(over.maybe, plane, edges) - t.slack),
          hn::IfThenElse(over.surely, plane, edges) + t.slack, over};
}

// The key is the fraction of `direction` at which the segment meets the plane. `length` is at least
// that of the direction.
HWY_INLINE KeyInterval SegmentInterval(const RelativeTriangles& t, const Points& direction,
                                       Floats length) {
  const Sides sides = SidesAlong(t, direction, length);
  const Verdict through = ShareSign(sides);
  const Floats approach = Dot(t.normal, direction);
  const Floats speed = hn::Abs(approach);
  const Floats speed_error = hn::MulAdd(length, t.relative_slack, Splat(FLT_MIN));
  // The gap is positive if the plane lies ahead, provided that the segment is surely oblique to it.
  const Floats gap = hn::Xor(Dot(t.normal, t.to_a), hn::And(approach, hn::SignBit(FloatTag())));
  const Mask oblique = speed > speed_error;
  const Mask behind = hn::And(oblique, gap < hn::Neg(t.slack));
  const Mask ahead = hn::And(oblique, gap > t.slack);
  return {hn::AndNot(behind, through.maybe),
          NotBelowZero(hn::Abs(gap) - t.slack) / (speed + speed_error),
          hn::IfThenElse(hn::And(ahead, through.surely), (gap + t.slack) / (speed - speed_error),
                         Splat(kInfinity)),
          through};
}

// The key is the fraction of `direction` at which a sphere or capsule first touches the triangle.
// It must then reach the plane, and the inner side of the three planes that stand on the edges.
// That gives a lower bound, and proves no hit.
//
// Each of these tests has the error of a side, once for the corner and once for the centre. At any
// contact the centre has moved by at most R plus `bounding_radius`, so the slack is taken of that
// sum.
template <bool kHasAxis>
HWY_INLINE KeyInterval SweepInterval(const RelativeTriangles& t, const Points& direction,
                                     const Points& half_axis, float radius, float bounding_radius) {
  static_assert(2 * kSideError + 8 * kUnitRoundoff < kRelativeSlack);
  const Floats padded_radius =
      t.slack + hn::MulAdd(Splat(bounding_radius), t.relative_slack, Splat(radius));
  const auto support = [&](const Points& normal, Floats of_sphere) HWY_ATTR {
    return kHasAxis ? of_sphere + hn::Abs(Dot(normal, half_axis)) : of_sphere;
  };
  const auto speed_along = [&](const Points& normal) HWY_ATTR {
    const Floats speed = Dot(normal, direction);
    return hn::CopySignToAbs(hn::Max(hn::Abs(speed), Splat(FLT_MIN)), speed);
  };

  const Floats plane = Dot(t.normal, t.to_a);
  const Floats approach = speed_along(t.normal);
  const Floats reach = hn::CopySignToAbs(support(t.normal, padded_radius), approach);
  Floats enter = NotBelowZero((plane - reach) / approach);
  Floats exit = (plane + reach) / approach;

  const auto clip = [&](const Points& to_corner, const Points& edge) HWY_ATTR {
    const Points inward = Cross(t.normal, edge);
    const Floats length = hn::Sqrt(Dot(edge, edge) + Splat(FLT_MIN));
    const Floats speed = speed_along(inward);
    const Floats at = (Dot(inward, to_corner) -
                       support(inward, hn::MulAdd(padded_radius, length, Splat(kMinSideSlack)))) /
                      speed;
    const Mask enters = speed > Splat(0);
    enter = hn::Max(enter, hn::IfThenElseZero(enters, at));
    exit = hn::IfThenElse(enters, exit, hn::Min(exit, at));
  };
  clip(t.to_a, t.ab);
  clip(t.to_b, t.bc);
  clip(t.to_c, t.ca);
  const Mask possible = enter <= exit;
  return {possible, enter, Splat(kInfinity), {possible, possible}};
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
