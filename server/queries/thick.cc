// Thick finds the triangle with the nearest plane among those whose slab holds the point.

#include "server/geometry/proximity.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/thick.cc"
#include <hwy/foreach_target.h>

#include "server/queries/point_shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

struct ThickShape : PointShape {
  using PointShape::PointShape;

  HWY_INLINE KeyInterval TestFloat(uint32_t item, const Triangles& triangles) const {
    return SlabInterval(RelativeTo(items[item], triangles));
  }

  HWY_INLINE KeyAndValue Refine(const Vec3& p, const Corners& t, LineCrossing crossing) const {
    return HitAt(SlabDistance(t, p, radius, crossing).value_or(NAN));
  }

  HWY_INLINE KeyAndValue QuickRefine(const Vec3& p, const Corners& t) const {
    const double distance = QuickPlaneDistance(t, p);
    return HitAt(IsWellWithin(distance, radius) ? distance : NAN);
  }

  static HWY_INLINE KeyAndValue HitAt(double distance) {
    // Adding 0 turns -0 into 0.
    const float value = static_cast<float>(distance) + 0.0F;
    return {std::abs(value), value};
  }
};

void SearchThick(Search& search, const Thick& thick, std::span<const Vec3> points) {
  const ThickShape shape(points, thick.half_thickness);
  FindHits(search, shape, points.size(), shape.radius);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchThick);

void Run(Search& search, const Thick& thick, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(SearchThick)(search, thick, points);
  WriteDetails(search, points, NearestPoint);
}

}  // namespace trihit
#endif
