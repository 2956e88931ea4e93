// The box test that the shapes of Raycast and Sweep share.

#if defined(TRIHIT_SERVER_QUERIES_RAY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_QUERIES_RAY_INL_H_
#undef TRIHIT_SERVER_QUERIES_RAY_INL_H_
#else
#define TRIHIT_SERVER_QUERIES_RAY_INL_H_
#endif

#include <cfloat>

#include "server/search/traverse_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// What all the tests of one segment share. Keys and lower bounds are fractions of it, from 0 to 1.
struct Ray {
  // The fraction at a box's side is off by 4u: two differences, the inverse and the product. It is
  // compared with another such fraction or with a key, which is off by 2u. The allowance is 16u.
  static constexpr float kStretch = 1 + 16 * kUnitRoundoff;

  Float4 start;
  Float4 direction;
  Float4 inverse;
  // The sides of a box through which the ray enters and leaves on each axis.
  Int4 near, far;
  // This is at least the direction's length.
  float length;

  HWY_INLINE void Set(const Segment& segment) {
    Set(ToFloat4(segment.start), ToFloat4(segment.end) - ToFloat4(segment.start));
  }

  HWY_INLINE void Set(Float4 from, Float4 along) {
    // A segment that moves less than this along an axis is taken to move this much. That is so far
    // within kBoxMargin that it stays in every box that it was in, and nothing overflows.
    constexpr float kMinMove = kBoxMargin / 1024;
    start = from;
    direction = along;
    const Int4 backward = direction < 0;
    const Float4 size = Abs(direction);
    const Float4 inverse_size = 1 / Greater(size, Float4{} + kMinMove);
    inverse = backward ? -inverse_size : inverse_size;
    near = Int4{0, 1, 2, 0} + (backward & 3);
    far = Int4{3, 4, 5, 0} - (backward & 3);
    length = size[0] + size[1] + size[2];
  }

  static float MaxLowerBound(float key) { return key * kStretch + FLT_MIN; }

  // The slab test, for a moving box that starts with these two corners. For a ray both are `start`.
  HWY_INLINE Floats Enter(const auto& boxes, const Float4& leading, const Float4& trailing) const {
    const auto at = [&](const Int4& sides, const Float4& from, int axis) HWY_ATTR {
      return (boxes.Side(sides[axis]) - Splat(from[axis])) * Splat(inverse[axis]);
    };
    const Floats enter = hn::Max(hn::Max(at(near, leading, 0), at(near, leading, 1)),
                                 NotBelowZero(at(near, leading, 2)));
    const Floats leave =
        hn::MulAdd(Min3(at(far, trailing, 0), at(far, trailing, 1), at(far, trailing, 2)),
                   Splat(kStretch), Splat(FLT_MIN));
    return hn::IfThenElse(enter <= leave, enter, Splat(kInfinity));
  }
};

// A box on its way along a ray.
struct MovingBox {
  Ray ray;
  Float4 leading, trailing;

  // The ray must be set. `extent` is half the box's size, and must allow for the rounding of its
  // corners.
  HWY_INLINE void SetExtent(Float4 extent) {
    const Float4 ahead = ray.inverse < 0 ? -extent : extent;
    leading = ray.start + ahead;
    trailing = ray.start - ahead;
  }

  HWY_INLINE Floats LowerBound(const auto& boxes) const {
    return ray.Enter(boxes, leading, trailing);
  }
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_QUERIES_RAY_INL_H_
