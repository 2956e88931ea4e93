// Sweep finds the first triangle that a moving sphere or capsule touches.

#include "server/geometry/sweep.h"

#include <cfloat>

#include "server/queries/details.h"
#include "server/queries/queries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/sweep.cc"
#include <hwy/foreach_target.h>

#include "server/queries/ray-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

HWY_INLINE void SetMovingBox(const Segment& segment, Float4 extent, MovingBox& box) {
  box.ray.Set(segment);
  // The first margin covers the rounding of the corners. The second covers kMinSweepRadius, along
  // with the margin of the BVH's boxes, which has the triangle's part of the scale.
  static_assert(8 * kMinSweepRadius < kRelativeBoxMargin);
  const float scale = box.ray.length + extent[0] + extent[1] + extent[2];
  box.SetExtent(extent + (Abs(box.ray.start) + extent) * (8 * kUnitRoundoff) +
                scale * kRelativeBoxMargin);
}

template <bool kHasAxis>
struct SweptShape {
  using Item = Segment;

  const Segment* items;
  const MovingBox* moving_boxes;
  Capsule capsule;
  // The shape lies within this distance of its centre.
  float bounding_radius;

  static float MaxLowerBound(float key) { return Ray::MaxLowerBound(key); }

  HWY_INLINE Floats LowerBound(uint32_t item, const auto& boxes) const {
    return moving_boxes[item].LowerBound(boxes);
  }

  HWY_INLINE KeyInterval TestFloat(uint32_t item, const Triangles& triangles) const {
    return SweepInterval<kHasAxis>(RelativeTo(items[item].start, triangles),
                                   Splat(moving_boxes[item].ray.direction),
                                   Splat(capsule.half_axis), capsule.radius, bounding_radius);
  }

  // The key keeps all its digits, so that on a seam the face wins against its neighbour's edge.
  HWY_INLINE KeyAndValue QuickRefine(const Segment& segment, const Corners& t) const {
    const double fraction = SweepFraction<kHasAxis>(t, segment, capsule);
    return {fraction <= 1 ? fraction : NAN,
            static_cast<float>(fraction * Length(Between(segment.start, segment.end)))};
  }
};

void SearchSweep(Search& search, const Capsule& capsule, std::span<const Segment> segments,
                 ClosestCollector& hits) {
  const Float4 size = Abs(ToFloat4(capsule.half_axis));
  std::array<MovingBox, kBatchItems> boxes;
  for (size_t item = 0; item < segments.size(); ++item)
    SetMovingBox(segments[item], size + capsule.radius, boxes[item]);
  const float bounding_radius = capsule.radius + size[0] + size[1] + size[2];
  if (capsule.half_axis == Vec3{}) {
    const SweptShape<false> sphere{segments.data(), boxes.data(), capsule, bounding_radius};
    TraverseAll(search, sphere, hits, segments.size());
  } else {
    const SweptShape<true> shape{segments.data(), boxes.data(), capsule, bounding_radius};
    TraverseAll(search, shape, hits, segments.size());
  }
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchSweep);

void Run(Search& search, const Sweep& sweep, std::span<const Segment> segments) {
  const Frame frame(search.up_axis);
  const Capsule capsule = {sweep.radius, frame.In(sweep.half_axis)};
  ClosestCollector hits(search, segments.size(), 1);
  HWY_DYNAMIC_DISPATCH(SearchSweep)(search, capsule, segments, hits);
  hits.Write(search, search.out.distances);
  WriteDetailsByEntry(search, segments.size(), [&](uint32_t entry, const Corners& t) {
    const SweepContact contact =
        ContactAt(t, segments[entry / search.max_hits], capsule, hits.entry(entry).key);
    if (search.out.contact_normals != nullptr)
      search.out.contact_normals[entry] = frame.Out(Rounded(contact.normal));
    return contact.point;
  });
}

}  // namespace trihit
#endif
