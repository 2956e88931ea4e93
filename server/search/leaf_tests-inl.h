// Float tests of a point or segment against a vector of a leaf's triangles, with error bounds.
//
// The leaf stores unit normals that were worked out accurately, so no error here grows as a
// triangle gets thin. With u = 2^-24, and R at least the distance from the point to any corner:
//   the distance from the plane is off by under 6uR;
//   the distance from an edge by under 14uR;
//   the side of an edge by under 14uR * size * |direction|.
// `slack` is 32uR, which also covers the rounding of the settled key.

#if defined(TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
#endif

#include <cfloat>

#include "server/search/float_filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

inline constexpr float kRelativeSlack = 0x1p-19F;
// Below this length, squares underflow.
inline constexpr float kLeastSlack = 0x1p-58F;

// Triangles as seen from a point.
struct LeafView {
  Points to_a, to_b, to_c;
  Points ab, bc, ca;
  Points normal;
  Floats size;
  Floats slack;
};

HWY_INLINE LeafView ViewFrom(const Vec3& point, const Block& block, uint32_t lane) {
  const Points p = Splat(point);
  const Points a = LoadPoints(block, lane, kAx, kAy, kAz);
  const Points b = LoadPoints(block, lane, kBx, kBy, kBz);
  const Points c = LoadPoints(block, lane, kCx, kCy, kCz);
  const Points to_a = Minus(a, p);
  const Floats size = LoadLanes(block.row(kSize) + lane);
  const Floats radius = hn::Abs(to_a.x) + hn::Abs(to_a.y) + (hn::Abs(to_a.z) + size);
  return {to_a,
          Minus(b, p),
          Minus(c, p),
          Minus(b, a),
          Minus(c, b),
          Minus(a, c),
          LoadPoints(block, lane, kNormalX, kNormalY, kNormalZ),
          size,
          hn::MulAdd(radius, Splat(kRelativeSlack), Splat(kLeastSlack))};
}

// On which side of each edge the line through the point passes. `length` is at least the
// direction's.
struct Sides {
  Floats ab, bc, ca;
  Floats error;
};

HWY_INLINE Sides SidesAlong(const LeafView& t, const Points& direction, Floats length) {
  const Points across_a = Cross(direction, t.to_a);
  // The constant covers an underflow in the cross product, times the longest edge.
  return {Dot(t.ab, across_a), Dot(t.bc, Cross(direction, t.to_b)), Dot(t.ca, across_a),
          hn::MulAdd(t.slack, t.size * length, Splat(0x1p-110F))};
}

HWY_INLINE Verdict IsOverFace(const LeafView& t) {
  const Sides sides = SidesAlong(t, t.normal, Splat(1));
  const Floats least = Min3(sides.ab, sides.bc, sides.ca);
  return {least >= hn::Neg(sides.error), least > sides.error};
}

HWY_INLINE Floats SquaredEdgeDistance(const Points& to_start, const Points& edge) {
  const Floats back = Dot(to_start, edge) / hn::Max(Dot(edge, edge), Splat(FLT_MIN));
  const Floats share = hn::Max(hn::Min(back, Splat(0)), Splat(-1));
  const Points gap = {hn::NegMulAdd(share, edge.x, to_start.x),
                      hn::NegMulAdd(share, edge.y, to_start.y),
                      hn::NegMulAdd(share, edge.z, to_start.z)};
  return Dot(gap, gap);
}

HWY_INLINE Floats NotBelowZero(Floats values) { return hn::Max(values, Splat(0)); }

// The key is the distance from the plane.
HWY_INLINE Bracket BracketThick(const LeafView& t) {
  const Verdict over = IsOverFace(t);
  const Floats distance = hn::Abs(Dot(t.normal, t.to_a));
  return {over.maybe, NotBelowZero(distance - t.slack),
          hn::IfThenElse(over.surely, distance + t.slack, Splat(kInfinity)), over};
}

// The key is the distance. That from the plane is never more, and that from the edges never less.
HWY_INLINE Bracket BracketNearest(const LeafView& t) {
  const Verdict over = IsOverFace(t);
  const Floats plane = hn::Abs(Dot(t.normal, t.to_a));
  const Floats edges =
      hn::Sqrt(Min3(SquaredEdgeDistance(t.to_a, t.ab), SquaredEdgeDistance(t.to_b, t.bc),
                    SquaredEdgeDistance(t.to_c, t.ca)));
  return {hn::FirstN(FloatTag(), kWidth),
          NotBelowZero(hn::IfThenElse(over.maybe, plane, edges) - t.slack),
          hn::IfThenElse(over.surely, plane, edges) + t.slack, over};
}

// The key is the share of `way` at which the segment meets the plane. `length` is at least the
// way's.
HWY_INLINE Bracket BracketSegment(const LeafView& t, const Points& way, Floats length) {
  const Sides sides = SidesAlong(t, way, length);
  const Verdict through = ShareSign(sides.ab, sides.bc, sides.ca, sides.error);
  const Floats approach = Dot(t.normal, way);
  const Floats speed = hn::Abs(approach);
  const Floats speed_error = hn::MulAdd(length, Splat(kRelativeSlack), Splat(FLT_MIN));
  // Positive if the plane lies ahead, provided that the segment surely is not parallel to it.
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

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_LEAF_TESTS_INL_H_
