// The float test of whether a triangle, seen from above, contains a point.

#if defined(TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
#endif

#include <cfloat>

#include "server/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// The side of an edge is l - r, where l and r are products of two differences. Each carries three
// roundings of u = 2^-24, and the subtraction one more. Since |r| <= |l| + |side|, the error is at
// most 6u |l| + 4u |side| to first order. The second term cannot change the sign, and the margin
// over 6u covers the higher orders.
inline constexpr float kFlatSideError = 8 * kUnitRoundoff;

struct FlatTriangles {
  Floats ax, ay, bx, by, cx, cy;
};

// If `swap` is 1, x and y change places.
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

HWY_INLINE Sides SidesFromAbove(const FlatTriangles& t, Floats px, Floats py) {
  const Floats ax = t.ax - px, ay = t.ay - py;
  const Floats bx = t.bx - px, by = t.by - py;
  const Floats cx = t.cx - px, cy = t.cy - py;
  const Floats ab = ax * by, bc = bx * cy, ca = cx * ay;
  const Floats largest = Max3(hn::Abs(ab), hn::Abs(bc), hn::Abs(ca));
  // FLT_MIN covers underflow.
  return {hn::NegMulAdd(ay, bx, ab), hn::NegMulAdd(by, cx, bc), hn::NegMulAdd(cy, ax, ca),
          hn::MulAdd(largest, Splat(kFlatSideError), Splat(FLT_MIN))};
}

HWY_INLINE Verdict Contains(const FlatTriangles& t, Floats px, Floats py) {
  return ShareSign(SidesFromAbove(t, px, py));
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_FLAT_TESTS_INL_H_
