// Raycast finds the first triangle along a segment. The first hit also serves for any hit, since
// the one that a traversal finds first depends on the rest of the batch.

#include <cfloat>

#include "server/geometry/segment.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/raycast.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// What all the tests of one segment share.
struct Ray {
  Float4 start;
  Float4 direction;
  Float4 inverse;
  // The sides of a box through which the ray enters and leaves on each axis.
  Int4 near, far;
  // This is at least the direction's length.
  float length;
};

HWY_INLINE void SetRay(const Segment& segment, Ray& ray) {
  // A segment that moves less than this along an axis is taken to move this much. That is so far
  // within kBoxMargin that it stays in every box that it was in, and nothing overflows.
  constexpr float kMinMove = kBoxMargin / 1024;
  const auto& [start, end] = segment;
  ray.start = Float4{start.x, start.y, start.z, 0};
  ray.direction = Float4{end.x, end.y, end.z, 0} - ray.start;
  const Int4 backward = ray.direction < 0;
  const Float4 size = Greater(ray.direction, -ray.direction);
  const Float4 inverse_size = 1 / Greater(size, Float4{} + kMinMove);
  ray.inverse = backward ? -inverse_size : inverse_size;
  ray.near = Int4{0, 1, 2, 0} + (backward & 3);
  ray.far = Int4{3, 4, 5, 0} - (backward & 3);
  ray.length = size[0] + size[1] + size[2];
}

// Keys and lower bounds are fractions of the segment, from 0 to 1.
struct SegmentShape {
  using Item = Segment;
  // The fraction at a box's side is off by 4u: two differences, the inverse and the product. It is
  // compared with another such fraction or with a key, which is off by 2u. The allowance is 16u.
  static constexpr float kStretch = 1 + 16 * kUnitRoundoff;

  const Segment* items;
  const Ray* rays;

  static float MaxLowerBound(float key) { return key * kStretch + FLT_MIN; }

  // The slab test, made conservative as in Ize, "Robust BVH ray traversal", 2013.
  HWY_INLINE Floats LowerBound(uint32_t item, const auto& boxes) const {
    const Ray& ray = rays[item];
    const auto at = [&](const Int4& sides, int axis) HWY_ATTR {
      return (boxes.Side(sides[axis]) - Splat(ray.start[axis])) * Splat(ray.inverse[axis]);
    };
    const Floats enter =
        hn::Max(hn::Max(at(ray.near, 0), at(ray.near, 1)), NotBelowZero(at(ray.near, 2)));
    const Floats leave = hn::MulAdd(Min3(at(ray.far, 0), at(ray.far, 1), at(ray.far, 2)),
                                    Splat(kStretch), Splat(FLT_MIN));
    return hn::IfThenElse(enter <= leave, enter, Splat(kInfinity));
  }

  HWY_INLINE KeyInterval TestFloat(uint32_t item, const Triangles& triangles) const {
    const Ray& ray = rays[item];
    return SegmentInterval(RelativeTo(items[item].start, triangles), Splat(ray.direction),
                           Splat(ray.length));
  }

  static HWY_INLINE KeyAndValue Refine(const Segment& segment, const Corners& t,
                                       LineCrossing crossing) {
    return HitAt(segment, HitFraction(t, segment, crossing).value_or(NAN));
  }

  static HWY_INLINE KeyAndValue QuickRefine(const Segment& segment, const Corners& t) {
    return HitAt(segment, QuickHitFraction(t, segment));
  }

  static HWY_INLINE KeyAndValue HitAt(const Segment& segment, double fraction) {
    const Vector<double> direction = Between(segment.start, segment.end);
    return {static_cast<float>(fraction),
            static_cast<float>(fraction * std::sqrt(trihit::Dot(direction, direction)))};
  }
};

void SearchRaycast(Search& search, std::span<const Segment> segments) {
  std::array<Ray, kBatchItems> rays;
  for (size_t item = 0; item < segments.size(); ++item) SetRay(segments[item], rays[item]);
  FindClosest(search, SegmentShape{segments.data(), rays.data()}, segments.size(), 1);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchRaycast);

void Run(Search& search, const Raycast& /*raycast*/, std::span<const Segment> segments) {
  HWY_DYNAMIC_DISPATCH(SearchRaycast)(search, segments);
  WriteDetails(search, segments, SegmentHitPoint);
}

}  // namespace trihit
#endif
