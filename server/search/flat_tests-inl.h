// Does a triangle, seen from above, hold a point? For a vector of triangles at once.

#if defined(TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#endif

#include <cfloat>

#include "server/search/lanes-inl.h"
#include "trihit/query.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct FlatTriangles {
  Floats ax, ay, bx, by, cx, cy;
};

// With `swap` 1, x and y change places.
HWY_INLINE FlatTriangles LoadFlat(const Block& block, uint32_t lane, uint32_t swap = 0) {
  const float* const x = block.row(kAx + swap) + lane;
  const float* const y = block.row(kAy - swap) + lane;
  const size_t next = size_t{kBx - kAx} * block.count;
  return {LoadLanes(x),
          LoadLanes(y),
          LoadLanes(x + next),
          LoadLanes(y + next),
          LoadLanes(x + 2 * next),
          LoadLanes(y + 2 * next)};
}

// What float arithmetic can say. Lanes that are `maybe` and not `surely` need an exact test.
struct Verdict {
  Mask maybe;
  Mask surely;
};

// Whether three values, each off by at most `error`, share a sign.
HWY_INLINE Verdict ShareSign(Floats a, Floats b, Floats c, Floats error) {
  const Floats margin = hn::Max(Min3(a, b, c), hn::Neg(Max3(a, b, c)));
  return {margin >= hn::Neg(error), margin > error};
}

HWY_INLINE Verdict Covers(const FlatTriangles& t, Floats px, Floats py) {
  const Floats ax = t.ax - px, ay = t.ay - py;
  const Floats bx = t.bx - px, by = t.by - py;
  const Floats cx = t.cx - px, cy = t.cy - py;
  const Floats ab = ax * by, bc = bx * cy, ca = cx * ay;
  // A side is l - r, where each product carries three roundings of u = 2^-24. Its sign is in doubt
  // only if l and r all but agree, and then the error is about 6u|l|. FLT_MIN covers underflow.
  const Floats largest = Max3(hn::Abs(ab), hn::Abs(bc), hn::Abs(ca));
  return ShareSign(hn::NegMulAdd(ay, bx, ab), hn::NegMulAdd(by, cx, bc), hn::NegMulAdd(cy, ax, ca),
                   hn::MulAdd(largest, Splat(0x1p-21F), Splat(FLT_MIN)));
}

HWY_INLINE Mask IsBetween(Floats value, Floats low, Floats high) {
  return hn::And(value >= low, value <= high);
}
HWY_INLINE Mask IsShare(Floats value) { return IsBetween(value, Splat(0), Splat(1)); }

// The classic tests, operation for operation as docs/queries.md gives them. Their roundings are the
// point: do not fuse or reorder anything. NaN fails every comparison, as it does in a game.
template <Algorithm kAlgorithm>
HWY_INLINE Mask PassesClassicTest(const FlatTriangles& t, Floats px, Floats py) {
  const auto& [ax, ay, bx, by, cx, cy] = t;
  if constexpr (kAlgorithm == Algorithm::kBarycentric) {
    const Floats d = (by - cy) * (ax - cx) + (cx - bx) * (ay - cy);
    const Floats u = ((by - cy) * (px - cx) + (cx - bx) * (py - cy)) / d;
    const Floats v = ((cy - ay) * (px - cx) + (ax - cx) * (py - cy)) / d;
    return hn::And(hn::And(IsShare(u), IsShare(v)), IsShare(Splat(1) - u - v));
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
    return hn::And(hn::And(IsShare(s), IsShare(r)), s + r <= Splat(1));
  }
}

HWY_INLINE Mask RectangleHolds(const FlatTriangles& t, Floats px, Floats py) {
  return hn::And(IsBetween(px, Min3(t.ax, t.bx, t.cx), Max3(t.ax, t.bx, t.cx)),
                 IsBetween(py, Min3(t.ay, t.by, t.cy), Max3(t.ay, t.by, t.cy)));
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
