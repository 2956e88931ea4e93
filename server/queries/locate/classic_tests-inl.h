// The three classic tests, operation for operation as docs/queries.md gives them. Their rounding is
// part of the contract, so nothing may be fused or reordered. NaN fails every comparison, as it
// does in a game.

#if defined(TRIHIT_SERVER_QUERIES_LOCATE_CLASSIC_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_QUERIES_LOCATE_CLASSIC_TESTS_INL_H_
#undef TRIHIT_SERVER_QUERIES_LOCATE_CLASSIC_TESTS_INL_H_
#else
#define TRIHIT_SERVER_QUERIES_LOCATE_CLASSIC_TESTS_INL_H_
#endif

#include "server/search/flat_tests-inl.h"
#include "trihit/query.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

HWY_INLINE Mask IsBetween(Floats value, Floats low, Floats high) {
  return hn::And(value >= low, value <= high);
}

HWY_INLINE Mask IsFraction(Floats value) { return IsBetween(value, Splat(0), Splat(1)); }

template <Algorithm kAlgorithm>
HWY_INLINE Mask PassesClassicTest(const FlatTriangles& t, Floats px, Floats py) {
  const auto& [ax, ay, bx, by, cx, cy] = t;
  if constexpr (kAlgorithm == Algorithm::kBarycentric) {
    const Floats d = (by - cy) * (ax - cx) + (cx - bx) * (ay - cy);
    const Floats u = ((by - cy) * (px - cx) + (cx - bx) * (py - cy)) / d;
    const Floats v = ((cy - ay) * (px - cx) + (ax - cx) * (py - cy)) / d;
    return hn::And(hn::And(IsFraction(u), IsFraction(v)), IsFraction(Splat(1) - u - v));
  } else if constexpr (kAlgorithm == Algorithm::kDotProduct) {
    const Mask ab = (by - ay) * (px - ax) + (ax - bx) * (py - ay) < Splat(0);
    const Mask bc = (cy - by) * (px - bx) + (bx - cx) * (py - by) < Splat(0);
    const Mask ca = (ay - cy) * (px - cx) + (cx - ax) * (py - cy) < Splat(0);
    return hn::Not(hn::Or(hn::Xor(ab, bc), hn::Xor(bc, ca)));
  } else {
    static_assert(kAlgorithm == Algorithm::kParametric);
    const Floats d = ax * (by - cy) + ay * (cx - bx) + bx * cy - by * cx;
    const Floats s = (px * (cy - ay) + py * (ax - cx) - ax * cy + ay * cx) / d;
    const Floats r = (px * (by - ay) + py * (ax - bx) - ax * by + ay * bx) / hn::Neg(d);
    return hn::And(hn::And(IsFraction(s), IsFraction(r)), s + r <= Splat(1));
  }
}

// A test is defined only for the triangles whose bounding rectangle contains the point.
template <Algorithm kAlgorithm>
HWY_INLINE Mask PassesInRectangle(const FlatTriangles& t, Floats px, Floats py) {
  const Mask in_rectangle = hn::And(IsBetween(px, Min3(t.ax, t.bx, t.cx), Max3(t.ax, t.bx, t.cx)),
                                    IsBetween(py, Min3(t.ay, t.by, t.cy), Max3(t.ay, t.by, t.cy)));
  return hn::And(in_rectangle, PassesClassicTest<kAlgorithm>(t, px, py));
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_QUERIES_LOCATE_CLASSIC_TESTS_INL_H_
