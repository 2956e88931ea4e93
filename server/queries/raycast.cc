// Raycast finds the first triangle along a segment, or any.

#include "server/geometry/segment.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/raycast.cc"
#include <hwy/foreach_target.h>

#include "server/queries/ray-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// A segment in the frame of an instance's mesh. Wherever the segment meets a placed triangle, this
// one is within `error` of the mesh's own triangle on each axis, at the same fraction.
struct LocalSegment : MovingBox {
  float error;

  // A line that passes near a triangle is at most that far beyond each edge.
  HWY_INLINE Mask MayHit(const Triangles& triangles) const {
    RelativeTriangles t = RelativeTo({ray.start[0], ray.start[1], ray.start[2]}, triangles);
    t.slack += Splat(2 * error);
    return ShareSign(SidesAlong(t, Splat(ray.direction), Splat(ray.length))).maybe;
  }
};

struct SegmentShape {
  using Item = Segment;

  const Segment* items;
  const Ray* rays;

  static float MaxLowerBound(float key) { return Ray::MaxLowerBound(key); }

  HWY_INLINE Floats LowerBound(uint32_t item, const auto& boxes) const {
    const Ray& ray = rays[item];
    return ray.Enter(boxes, ray.start, ray.start);
  }

  HWY_INLINE KeyInterval TestFloat(uint32_t item, const Triangles& triangles) const {
    const Ray& ray = rays[item];
    return SegmentInterval(RelativeTo(items[item].start, triangles), Splat(ray.direction),
                           Splat(ray.length));
  }

  // Turning the start is off by 4u of its offset, and so is the direction up to a hit, beside what
  // the pose's own error allows for. The box's corners add u more, and the allowance is 16u.
  HWY_INLINE LocalSegment ToMeshFrame(uint32_t item, const InstancePose& pose) const {
    const Float4 offset = rays[item].start - pose.columns[3];
    const Float4 size = Abs(offset);
    LocalSegment local;
    local.ray.Set(pose.ApplyInverse(offset), pose.ApplyInverse(rays[item].direction));
    local.error = pose.inverse_error +
                  pose.inverse_norm * (size[0] + size[1] + size[2]) * (16 * kUnitRoundoff);
    local.SetExtent(Float4{} + local.error);
    return local;
  }

  static HWY_INLINE KeyAndValue Refine(const Segment& segment, const Corners& t,
                                       LineCrossing crossing) {
    return HitAt(segment, HitFraction(t, segment, crossing).value_or(NAN));
  }

  static HWY_INLINE KeyAndValue QuickRefine(const Segment& segment, const Corners& t) {
    return HitAt(segment, QuickHitFraction(t, segment));
  }

  static HWY_INLINE KeyAndValue HitAt(const Segment& segment, double fraction) {
    return {static_cast<float>(fraction),
            static_cast<float>(fraction * Length(Between(segment.start, segment.end)))};
  }
};

void SearchRaycast(Search& search, const Raycast& raycast, std::span<const Segment> segments) {
  std::array<Ray, kBatchItems> rays;
  for (size_t item = 0; item < segments.size(); ++item) rays[item].Set(segments[item]);
  const SegmentShape shape{segments.data(), rays.data()};
  if (raycast.any_hit) {
    FindHits<AnyCollector>(search, shape, segments.size(), 1);
  } else {
    FindHits(search, shape, segments.size(), 1);
  }
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchRaycast);

void Run(Search& search, const Raycast& raycast, std::span<const Segment> segments) {
  HWY_DYNAMIC_DISPATCH(SearchRaycast)(search, raycast, segments);
  WriteDetails(search, segments, SegmentHitPoint);
}

}  // namespace trihit
#endif
